package lab

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"

	"github.com/hashicorp/terraform-exec/tfexec"
	tfjson "github.com/hashicorp/terraform-json"
)

// InPlace is a root module that runs in its own directory, so it may call modules outside it.
// The lab's override file is there only while the engine runs. Its methods return their errors.
type InPlace struct {
	w       *Workspace
	varFile string
	served  tfexec.ReattachInfo
}

// OpenInPlace initialises the root module in dir. If varFile is set, every run passes it with -var-file.
func (s *Server) OpenInPlace(engine Engine, dir, varFile string) *InPlace {
	s.t.Helper()
	cli, err := NewCLI(engine, dir, s.t.TempDir(), s.URL)
	Need(s.t, err)
	r := &InPlace{&Workspace{Server: s, t: s.t, dir: dir, cli: cli}, varFile, s.serveProvider()}
	must(s.t, r.overridden(func() error { return cli.Init(s.t.Context()) }))
	return r
}

func (r *InPlace) overridden(run func() error) error {
	path := filepath.Join(r.w.dir, "lab_override.tf")
	if err := os.WriteFile(path, []byte(override), 0o600); err != nil {
		return err
	}
	err := run()
	r.w.cli.SetStdout(nil)
	return errors.Join(err, os.Remove(path))
}

// events installs the local modules, which costs far less than init, and reads the events of a run.
func (r *InPlace) events(run func(out *bytes.Buffer) error) (Actions, error) {
	var out bytes.Buffer
	err := r.overridden(func() error {
		if err := r.w.cli.Get(r.w.t.Context()); err != nil {
			return err
		}
		return run(&out)
	})
	return r.w.readEvents(out.Bytes(), err)
}

// Apply applies.
func (r *InPlace) Apply() error {
	options := []tfexec.ApplyOption{tfexec.Reattach(r.served)}
	if r.varFile != "" {
		options = append(options, tfexec.VarFile(r.varFile))
	}
	_, err := r.events(func(out *bytes.Buffer) error { return r.w.cli.ApplyJSON(r.w.t.Context(), out, options...) })
	return err
}

func (r *InPlace) planOptions(options ...tfexec.PlanOption) []tfexec.PlanOption {
	if r.varFile != "" {
		options = append(options, tfexec.VarFile(r.varFile))
	}
	return append(options, tfexec.Refresh(false), tfexec.Reattach(r.served))
}

// PlannedActions plans from the state alone, with no refresh.
func (r *InPlace) PlannedActions() (Actions, error) {
	return r.events(func(out *bytes.Buffer) error {
		_, err := r.w.cli.PlanJSON(r.w.t.Context(), out, r.planOptions()...)
		return err
	})
}

// Plan returns the same plan with its values, which takes a second run of the provider.
func (r *InPlace) Plan() (plan *tfjson.Plan, err error) {
	ctx, file := r.w.t.Context(), filepath.Join(r.w.t.TempDir(), "tfplan")
	err = r.overridden(func() error {
		if _, err := r.w.cli.Plan(ctx, r.planOptions(tfexec.Out(file))...); err != nil {
			return err
		}
		plan, err = r.w.cli.ShowPlanFile(ctx, file, tfexec.Reattach(r.served))
		return err
	})
	return plan, err
}

// Forget takes a resource out of the state, and leaves it on the server.
func (r *InPlace) Forget(address string) error {
	return r.overridden(func() error { return r.w.cli.StateRm(r.w.t.Context(), address) })
}
