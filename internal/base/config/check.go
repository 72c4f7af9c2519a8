package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"adze/internal/base/fault"
)

// CheckStyle refuses a name that is not a style's.
func (n Names) CheckStyle(name string) error {
	if slices.Contains(n.Styles, name) {
		return nil
	}
	last := len(n.Styles) - 1
	return fault.New(fault.Invalid, "there is no style %q; use %s or %s", name, strings.Join(n.Styles[:last], ", "), n.Styles[last])
}

// check refuses values that would leave a guard or a hook without effect.
func (c *Config) check(names Names) error {
	if c.Style != "" {
		if err := names.CheckStyle(c.Style); err != nil {
			return err
		}
	}
	if !slices.Contains([]IndexMode{"", IndexAuto, IndexWatch, IndexOff, IndexManual}, c.Index) {
		return fmt.Errorf(`index is %q; use "auto", "watch" or "off"`, c.Index)
	}
	if min(c.Limits.Results, c.Limits.Lines, c.Limits.Bytes) < 0 {
		return errors.New("a value under [limits] is negative")
	}
	if slices.ContainsFunc(c.Guard.DenyCommands, func(s string) bool { return strings.TrimSpace(s) == "" }) {
		return errors.New("guard.deny_commands has an empty entry")
	}
	for i, hook := range c.Hooks {
		if err := hook.check(names.Tools); err != nil {
			return fmt.Errorf("hook %d: %w", i+1, err)
		}
	}
	for i, agent := range c.Agents {
		if agent.Name == "" || agent.MaxTurns < 0 {
			return fmt.Errorf("agent %d needs a name, and a max_turns that is not negative", i+1)
		}
	}
	if min(c.Model.MaxTurns, c.Model.MaxDepth) < 0 {
		return errors.New("a limit under [model] is negative")
	}
	for _, key := range []string{"model", "messages", "tools", "stream"} {
		if _, set := c.Model.Extra[key]; set {
			return fmt.Errorf("model.extra sets %s, which adze must set itself; drop the key", key)
		}
	}
	return errors.Join(checkVariable("model.api_key_env", c.Model.APIKeyEnv), checkVariable("web.search_key_env", c.Web.SearchKeyEnv))
}

// checkVariable does not echo a bad name, which is likely to be the key itself.
func checkVariable(setting, name string) error {
	if strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		return fmt.Errorf(`%s must be the name of an environment variable, such as "MY_API_KEY"; put the key itself in that variable`, setting)
	}
	return nil
}

func (h *Hook) check(tools []string) error {
	if h.When != Before && h.When != After {
		return fmt.Errorf(`when is %q; use "before" or "after"`, h.When)
	}
	if len(h.Run) == 0 || h.Run[0] == "" {
		return errors.New(`run is empty; give a program and its arguments, such as ["/opt/check", "--strict"]`)
	}
	for _, tool := range h.Tools {
		if !slices.Contains(tools, tool) {
			return fmt.Errorf("tools names %q, which is not one of adze's commands: %s", tool, strings.Join(tools, " "))
		}
	}
	return nil
}
