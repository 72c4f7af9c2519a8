package config

import (
	"os"
	"runtime"
	"slices"
	"strings"
)

// DefaultSearchKeyEnv is the variable that holds the key for web searches, unless a config file names another.
const DefaultSearchKeyEnv = "EXA_API_KEY"

// KeyVariables returns the names of the environment variables that hold adze's own keys.
func (c *Config) KeyVariables() []string {
	names := append([]string{DefaultSearchKeyEnv}, c.keyVariables...)
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// EnvironWithoutKeys returns the environment for a program that must not learn adze's own keys.
func (c *Config) EnvironWithoutKeys() []string {
	keys := c.KeyVariables()
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.ContainsFunc(keys, func(key string) bool {
			return key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name)
		})
	})
}
