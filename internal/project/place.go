package project

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gkeform/gkeform/internal/workdir"
	"github.com/gkeform/gkeform/profiles"
)

// Place moves the targets' folders into out, unless that is "", and refuses two targets with one folder.
func Place(list []*Target, out string) error {
	if len(list) == 1 {
		list[0].Dir = cmp.Or(out, list[0].Dir)
		return nil
	}
	taken := make(map[string]*Target, len(list))
	for _, t := range list {
		fix := "pass -o DIR to give each its own folder in DIR"
		if out != "" {
			t.Dir, fix = filepath.Join(out, t.stem()), "rename one, or generate them one at a time"
		}
		id := workdir.Identity(t.Dir)
		if other, ok := taken[id]; ok {
			if other.Path == t.Path {
				return fmt.Errorf("%s is named twice", t.Name())
			}
			return fmt.Errorf("%s and %s would both write to the folder %q; %s", other.Name(), t.Name(), t.Dir, fix)
		}
		taken[id] = t
	}
	return nil
}

// stem names a profile's folder among several.
func (t *Target) stem() string {
	base := filepath.Base(t.Path)
	switch base {
	case Stdin:
		return "stdin"
	case profiles.FileName:
		if abs, err := filepath.Abs(t.Path); err == nil && filepath.IsLocal(filepath.Base(filepath.Dir(abs))) {
			return filepath.Base(filepath.Dir(abs))
		}
	}
	if stem := strings.TrimSuffix(base, filepath.Ext(base)); strings.Trim(stem, ".") != "" {
		return stem
	}
	return base
}
