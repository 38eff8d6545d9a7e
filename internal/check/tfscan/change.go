package tfscan

import (
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"

	"github.com/gkeform/gkeform/internal/text/diag"
)

// contextLines is few enough that a diff shows nothing from the bodies of neighbouring blocks.
const contextLines = 2

// Change is the difference that edits make to one file.
type Change struct {
	Path string
	Rule string // set if the change is withheld

	before, after []byte
}

// Diff returns the change as a unified diff, with secrets masked.
func (c Change) Diff() string {
	before, path := string(c.before), filepath.ToSlash(c.Path)
	// ToUnified fails only on edits that were not computed from before.
	diff, _ := udiff.ToUnified("a/"+path, "b/"+path, before, udiff.Lines(before, string(c.after)), contextLines)
	return diag.MaskSecrets(diff)
}
