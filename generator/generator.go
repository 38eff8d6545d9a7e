// Package generator turns a profile into Terraform.
//
// The same profile gives the same bytes. Resource addresses and defaults are
// fixed for each profile version, because changing them replaces resources.
package generator

import (
	"errors"
	"fmt"

	"github.com/gkeform/gkeform/internal/diag"
	"github.com/gkeform/gkeform/internal/parallel"
	"github.com/gkeform/gkeform/internal/stamp"
	"github.com/gkeform/gkeform/internal/tf"
	"github.com/gkeform/gkeform/profiles"
)

// File is one generated file.
type File struct {
	// Path is relative to the output folder, with forward slashes.
	Path    string
	Content []byte
	// Starter marks a file that is written once and then belongs to the user.
	Starter bool
}

// Generate returns the Terraform for a profile and, if it has environments or CI,
// the repository's starters. It touches neither disk nor network.
// If the profile is invalid, or its output falls into a pitfall that it does not
// accept, the error is profiles.Problems.
func Generate(p *profiles.Profile) ([]File, error) {
	files, problems, err := build(p)
	if err != nil {
		return nil, err
	}
	if err := problems.AtLeast(diag.Warning).Err(); err != nil {
		return nil, err
	}
	return files, nil
}

// Check returns all that Generate would refuse a profile for, and the notes that do not stop it.
func Check(p *profiles.Profile) (profiles.Problems, error) {
	_, problems, err := build(p)
	return problems.Sorted(), err
}

func build(p *profiles.Profile) ([]File, profiles.Problems, error) {
	if problems, invalid := errors.AsType[profiles.Problems](p.Validate()); invalid {
		return nil, problems, nil
	}
	var files []File
	found := map[string]profiles.Problems{}
	clusters := environments(p)
	for _, c := range clusters {
		r := newRoot(c.Profile)
		own, err := r.judged(r.subjects())
		if err != nil {
			return nil, nil, err
		}
		for _, f := range own {
			f.Path = c.dir + f.Path
			files = append(files, f)
		}
		found[c.name] = r.problems
	}
	problems := p.Gather(found)
	shared, err := render(append(hostRoot(clusters), bootstrapRoot(clusters)...), nil)
	if err != nil {
		return nil, nil, err
	}
	files = append(files, shared...)
	if !isRepository(p) {
		return files, problems, nil
	}
	starters, err := repositoryStarters(clusters)
	return append(files, starters...), problems, err
}

func (r *root) subjects() []subject {
	if r.Adopted != nil {
		return r.adoptedSubjects()
	}
	return []subject{
		{"versions.tf", versions(r.Terraform, r.Project, r.Region())},
		{"backend.tf", backend(r.Terraform.State)},
		{"apis.tf", r.apis()},
		{"network.tf", r.network()},
		{"iam.tf", r.iam()},
		{"notifications.tf", r.topic()},
		{"cluster.tf", r.cluster()},
		{"node_pools.tf", r.pools()},
		{"outputs.tf", r.outputs()},
	}
}

// root builds one root module from a valid profile.
type root struct {
	*profiles.Profile
	grants   []grant
	problems profiles.Problems
}

func newRoot(p *profiles.Profile) *root {
	r := &root{Profile: p}
	if p.Adopted == nil {
		r.grants = r.clusterGrants()
	}
	return r
}

func (r *root) autopilot() bool { return r.Mode == profiles.Autopilot }

// subject is what one file holds.
type subject struct {
	path string
	body tf.Item
}

func render(subjects []subject, notes map[string][]string) ([]File, error) {
	type rendered struct {
		File
		err error
	}
	var files []File
	for _, r := range parallel.Map(subjects, func(s subject) rendered {
		body, err := tf.Render(tf.Annotate(s.body, notes))
		if len(body) > 0 {
			body = stamp.Add(body)
		}
		return rendered{File{Path: s.path, Content: body}, err}
	}) {
		if r.err != nil {
			return nil, fmt.Errorf("rendering %s: %w", r.Path, r.err)
		}
		if len(r.Content) > 0 {
			files = append(files, r.File)
		}
	}
	return files, nil
}
