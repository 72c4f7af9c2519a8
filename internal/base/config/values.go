package config

import (
	"math"
	"strconv"
	"time"

	"adze/internal/base/fault"
)

// A Duration is written as "90s" or "1m30s", or as a bare number of seconds,
// alike in a flag, the config file and a hook's arguments.
type Duration time.Duration

// Set parses a duration.
func (d *Duration) Set(text string) error {
	value, err := time.ParseDuration(text)
	if seconds, numErr := strconv.ParseFloat(text, 64); numErr == nil && math.Abs(seconds) < 1e9 {
		value, err = time.Duration(seconds*float64(time.Second)), nil
	}
	if err != nil || value < 0 {
		return fault.New(fault.Invalid, "%q is not a duration; write seconds, or a form such as 500ms, 30s or 2m", text)
	}
	*d = Duration(value)
	return nil
}

func (d Duration) String() string { return time.Duration(d).String() }

// Type names the value in help.
func (Duration) Type() string { return "DURATION" }

// MarshalText writes the form that Set reads.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText is Set.
func (d *Duration) UnmarshalText(text []byte) error { return d.Set(string(text)) }

// UnmarshalJSON takes a number of seconds as well as a string.
func (d *Duration) UnmarshalJSON(text []byte) error {
	if unquoted, err := strconv.Unquote(string(text)); err == nil {
		return d.Set(unquoted)
	}
	return d.Set(string(text))
}
