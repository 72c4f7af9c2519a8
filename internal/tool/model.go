package tool

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"adze/internal/base/config"
	"adze/internal/base/fault"
	"adze/internal/base/state"
	"adze/internal/engine/agent"
	"adze/internal/engine/web"
)

// modelTimeout allows for a local model on a slow machine, whose reply comes all at once.
const modelTimeout = 10 * time.Minute

// HasModel reports whether a model is configured.
func (env *Env) HasModel() bool { return env.Config.Model.BaseURL != "" && env.Config.Model.Name != "" }

// ModelKey returns the key to the model.
func (env *Env) ModelKey() web.Key {
	return web.Key{Setting: "model.api_key_env", Variable: env.Config.Model.APIKeyEnv}
}

// Model returns the model name, or with "" the configured one.
func (env *Env) Model(name string, retrying func(error, time.Duration)) (*agent.Model, error) {
	m := env.Config.Model
	name = cmp.Or(name, m.Name)
	var missing []string
	if m.BaseURL == "" {
		missing = append(missing, `base_url (any OpenAI-compatible endpoint, such as "http://localhost:11434/v1")`)
	}
	if name == "" {
		missing = append(missing, "name (the model's)")
	}
	if missing != nil {
		file, _ := state.ConfigPath("config.toml")
		return nil, fault.New(fault.Invalid, "no model is configured: under [model] in %s, set %s; if it wants a key, set api_key_env to the name of the environment variable that holds it",
			cmp.Or(file, "the config file"), strings.Join(missing, " and "))
	}
	endpoint := agent.Endpoint{BaseURL: m.BaseURL, Name: name, Key: env.ModelKey(), Timeout: m.Timeout.Or(modelTimeout)}
	if m.Extra != nil {
		var err error
		if endpoint.Extra, err = json.Marshal(m.Extra); err != nil {
			return nil, fault.New(fault.Invalid, "model.extra in the config file cannot be sent as JSON: %w", err)
		}
	}
	return agent.Connect(endpoint, retrying)
}

// SearchKey returns the key to the web search.
func (env *Env) SearchKey() web.Key {
	return web.Key{Setting: "web.search_key_env", Variable: cmp.Or(env.Config.Web.SearchKeyEnv, config.DefaultSearchKeyEnv)}
}
