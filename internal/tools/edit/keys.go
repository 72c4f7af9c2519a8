package edit

import (
	"bytes"

	"adze/editor"
	"adze/internal/base/fault"
	"adze/internal/engine/web"
	"adze/internal/tool"
)

// checkKeys refuses a change that puts the mask, which is all that a model is shown of a key, in the place of the key.
func checkKeys(env *tool.Env, files []editor.File) error {
	for _, variable := range env.Config.KeyVariables() {
		key := web.Key{Variable: variable}.Value()
		for _, f := range files {
			if key != "" && masksKey(f, []byte(key)) {
				return fault.New(fault.Invalid, "%s holds the key of %s, which is shown as %s, and the new text has that mask in its place, so nothing was changed; edit the other lines, and leave that one as it is",
					f.Path.Given, variable, web.Mask)
			}
		}
	}
	return nil
}

func masksKey(f editor.File, key []byte) bool {
	before, _ := f.Before.Text()
	keys := bytes.Count(before, key)
	if keys == 0 {
		return false
	}
	after, _ := f.After.Text()
	mask := []byte(web.Mask)
	return bytes.Count(after, key) < keys && bytes.Count(after, mask) > bytes.Count(before, mask)
}
