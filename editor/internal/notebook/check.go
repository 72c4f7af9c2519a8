package notebook

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// CheckChange says why after is not a valid notebook, unless before, which is empty for a new one, was as bad.
func CheckChange(before, after []byte) error {
	found, err := flaws(after)
	if len(before) > 0 && (err != nil || found != nil) {
		known, brokenBefore := flaws(before)
		if brokenBefore != nil {
			return nil
		}
		found = slices.DeleteFunc(found, func(flaw string) bool { return slices.Contains(known, flaw) })
	}
	if len(found) > 0 {
		return errors.New(strings.Join(found, "; "))
	}
	return err
}

// A kind is the first byte of a JSON value, with '0' for any number, or 0 if there is no value.
type kind byte

func (k *kind) UnmarshalJSON(value []byte) error {
	*k = kind(value[0])
	if *k >= '0' && *k <= '9' {
		*k = '0'
	}
	return nil
}

// flaws lists the kinds of thing that the schema of format 4 requires and body lacks. It fails if Parse does.
func flaws(body []byte) (found []string, err error) {
	if _, err := Parse(body); err != nil {
		return nil, err
	}
	var shape struct {
		Cells []struct {
			Type     string `json:"cell_type"`
			Metadata kind   `json:"metadata"`
			Outputs  kind   `json:"outputs"`
			Count    kind   `json:"execution_count"`
		} `json:"cells"`
		Metadata kind `json:"metadata"`
		Major    kind `json:"nbformat"`
		Minor    kind `json:"nbformat_minor"`
	}
	if err := json.Unmarshal(body, &shape); err != nil {
		return nil, err
	}
	require := func(met bool, flaw string) {
		if !met && !slices.Contains(found, flaw) {
			found = append(found, flaw)
		}
	}
	require(shape.Major == '0', `it lacks the number "nbformat"`)
	require(shape.Minor == '0', `it lacks the number "nbformat_minor"`)
	require(shape.Metadata == '{', `it lacks the object "metadata"`)
	for _, c := range shape.Cells {
		isCode := c.Type == "code"
		require(isCode || c.Type == "markdown" || c.Type == "raw", `a "cell_type" is not code, markdown or raw`)
		require(c.Metadata == '{', `a cell lacks the object "metadata"`)
		require(!isCode || c.Outputs == '[', `a code cell lacks the array "outputs"`)
		require(!isCode || c.Count == '0' || c.Count == 'n', `a code cell lacks its "execution_count", a number or null`)
		require(isCode || c.Outputs == 0 && c.Count == 0, `a cell that is not code has "outputs" or an "execution_count"`)
	}
	return found, nil
}
