package lab

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/hashicorp/terraform-exec/tfexec"
	tfjson "github.com/hashicorp/terraform-json"
)

// Workspace is a private, initialised copy of a root module. Its methods fail the test on error.
type Workspace struct {
	t   testing.TB
	dir string
	cli *tfexec.Terraform
}

// Open copies the root module in source, and initialises it.
func Open(t testing.TB, engine Engine, source string) *Workspace {
	t.Helper()
	Need(t, nil)
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "nothing is served here", http.StatusNotImplemented)
	}))
	t.Cleanup(api.Close)
	w := &Workspace{t: t, dir: t.TempDir()}
	w.must(os.CopyFS(w.dir, os.DirFS(source)))
	var err error
	w.cli, err = NewCLI(engine, w.dir, t.TempDir(), api.URL)
	Need(t, err)
	w.must(Init(t.Context(), w.cli))
	return w
}

func (w *Workspace) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// Validate runs fmt -check and validate, and allows no warning.
func (w *Workspace) Validate() {
	w.t.Helper()
	formatted, files, err := w.cli.FormatCheck(w.t.Context())
	w.must(err)
	if !formatted {
		w.t.Errorf("fmt would change %v", files)
	}
	result, err := w.cli.Validate(w.t.Context())
	w.must(err)
	for _, d := range result.Diagnostics {
		w.t.Errorf("validate: %s: %s", d.Summary, d.Detail)
	}
}

// Plan returns the plan.
func (w *Workspace) Plan() *tfjson.Plan {
	w.t.Helper()
	file := filepath.Join(w.dir, "lab.tfplan")
	_, err := w.cli.Plan(w.t.Context(), tfexec.Out(file))
	w.must(err)
	plan, err := w.cli.ShowPlanFile(w.t.Context(), file)
	w.must(err)
	return plan
}
