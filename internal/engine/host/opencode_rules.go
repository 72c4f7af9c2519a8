package host

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"adze/internal/base/config"
)

// An opencodeRule gives the action for the paths or commands that match a pattern, for the tools that match another.
type opencodeRule struct{ tools, pattern, action string }

// An opencodePolicy is what OpenCode does with one tool.
type opencodePolicy struct {
	action string         // where no rule matches; "" if the configs are silent
	named  bool           // the tool was named, and not just matched by *
	rules  []opencodeRule // of those that match, the last wins
}

// opencodePolicyOf returns the policy for a tool that the scopes add up to. A scope is the top of the configs or one agent.
func opencodePolicyOf(configs []*document, tool string, scopes ...keys) (p opencodePolicy) {
	for _, scope := range scopes {
		for _, rule := range mergeOpencodeRules(configs, scope) {
			if matched, _ := path.Match(rule.tools, tool); !matched {
				continue
			}
			p.named = rule.tools != "*"
			switch {
			case rule.pattern != "*":
				p.rules = append(p.rules, rule)
			case rule.action == deny:
				p.action, p.rules = deny, nil
			default: // earlier denials stay, since their author meant them
				p.action = rule.action
			}
		}
	}
	return p
}

// mergeOpencodeRules returns the rules of a scope in order. A later config's rule takes the place of an earlier one's for the same thing.
func mergeOpencodeRules(configs []*document, scope keys) (rules []opencodeRule) {
	add := func(tools, pattern, action string) {
		if action == "" {
			return
		}
		i := slices.IndexFunc(rules, func(r opencodeRule) bool { return r.tools == tools && r.pattern == pattern })
		if i < 0 {
			rules = append(rules, opencodeRule{tools, pattern, action})
		} else {
			rules[i].action = action
		}
	}
	for _, d := range configs {
		switches, permission := slices.Concat(scope, keys{"tools"}), slices.Concat(scope, keys{"permission"})
		for _, tools := range d.names(switches) {
			if d.text(slices.Concat(switches, keys{tools})) == "false" {
				add(tools, "*", deny)
			}
		}
		add("*", "*", d.text(permission))
		for _, tools := range d.names(permission) {
			patterns := slices.Concat(permission, keys{tools})
			add(tools, "*", d.text(patterns))
			for _, pattern := range d.names(patterns) {
				add(tools, pattern, d.text(slices.Concat(patterns, keys{pattern})))
			}
		}
	}
	return rules
}

func (p opencodePolicy) deniesAll() bool {
	return p.action == deny && !slices.ContainsFunc(p.rules, func(r opencodeRule) bool { return r.action != deny })
}

// opencodeDefaultAgent returns the scope of the agent that OpenCode starts with.
func opencodeDefaultAgent(configs []*document) keys {
	name := "build"
	for _, d := range configs {
		name = cmp.Or(d.text(keys{"default_agent"}), name)
	}
	return keys{"agent", name}
}

// opencodeRules takes the rules for all agents and for the default one. A call does not say which agent makes it, so setup sees to the others.
func opencodeRules(p Place, r *Rules) error {
	configs, err := opencodeConfigs(p)
	if err != nil {
		return err
	}
	r.DenyPaths = append(r.DenyPaths, "", "*.env", "*.env.*", "!*.env.example") // its own read asks before these
	for _, scopes := range [][]keys{{nil}, {nil, opencodeDefaultAgent(configs)}} {
		policy := func(tool string) opencodePolicy { return opencodePolicyOf(configs, tool, scopes...) }
		read, edit, bash := policy("read"), policy("edit"), policy("bash")
		r.NoReading = r.NoReading || read.deniesAll()
		r.NoEditing = r.NoEditing || edit.deniesAll()
		r.NoShell = r.NoShell || bash.action == deny // adze has no list of allowed commands
		r.NoGrep = r.NoGrep || policy("grep").action == deny
		r.NoGlob = r.NoGlob || policy("glob").action == deny
		r.NoList = r.NoList || policy("list").action == deny
		r.DenyPaths = append(r.DenyPaths, read.deniedPaths(ask)...) // adze's reads are allowed, so it would not ask
		r.ReadOnlyPaths = append(r.ReadOnlyPaths, edit.deniedPaths(deny)...)
		for _, rule := range bash.rules {
			if rule.action == deny {
				r.denyCommand(rule.pattern)
			}
		}
	}
	return nil
}

// deniedPaths returns a list of denied paths, for which a rule counts if it is as strict as least.
func (p opencodePolicy) deniedPaths(least string) []string {
	if p.deniesAll() { // the tools are withheld
		return nil
	}
	list := []string{""}
	if p.action == deny {
		list = append(list, "*")
	}
	for _, rule := range p.rules {
		glob, deep := globsOf(rule.pattern)
		if strictness(rule.action) >= strictness(least) {
			list = append(list, glob, deep)
		} else if len(list) > 1 { // a file is found only if the folders above it are not denied
			list = append(list, "!"+deep, "!*/")
		}
	}
	return list
}

// globsOf turns a pattern in which * also matches slashes into two globs: as it reads, and anchored with that meaning.
func globsOf(pattern string) (glob, deep string) {
	if rest, ok := strings.CutPrefix(pattern, "$HOME/"); ok {
		pattern = "~/" + rest
	}
	pattern = config.ExpandHome(strings.TrimPrefix(pattern, "./"))
	glob = regexp.MustCompile(`[][{}!#]`).ReplaceAllString(filepath.ToSlash(pattern), `\$0`)
	deep = regexp.MustCompile(`\*+`).ReplaceAllString(glob, "{*,*/**/*}")
	return glob, "/" + strings.TrimPrefix(deep, "/")
}
