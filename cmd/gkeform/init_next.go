package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gkeform/gkeform/internal/diag"
	"github.com/gkeform/gkeform/internal/provider"
	"github.com/gkeform/gkeform/profiles"
)

func (r *initRun) printNextSteps(profile []byte) {
	s := style(r.stderr)
	if examples := r.wizard.Examples(profile); len(examples) > 0 {
		fmt.Fprintf(r.stderr, "\n%s: these are still the preset's examples. Put your own in %s and run `gkeform generate`:\n  %s\n",
			s.As(diag.Warning, "note"), profiles.FileName, strings.Join(examples, "\n  "))
	}
	fmt.Fprintf(r.stderr, "\n%s\n", s.Bold("Next:"))
	if dir := filepath.Clean(r.dir); dir != "." {
		fmt.Fprintf(r.stderr, "  cd %s\n", shellPath(dir))
	}
	fmt.Fprintf(r.stderr, `  gcloud auth application-default login
  terraform init     # or tofu
  terraform apply

To change the cluster, edit %s and run `+"`gkeform generate`.\n", profiles.FileName)
}

// shellPath writes a path as one word that a POSIX shell takes for neither an option nor a pattern.
func shellPath(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	if provider.MadeOf(path, provider.Lower+provider.Upper+provider.Digits+"-_./") {
		return path
	}
	return "'" + strings.ReplaceAll(diag.Printable(path), "'", `'\''`) + "'"
}
