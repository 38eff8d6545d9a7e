// Package generator turns a profile into Terraform.
//
// The same profile gives the same bytes. Resource addresses and defaults are
// fixed for each profile version, because changing them replaces resources.
package generator

import (
	"fmt"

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

// Generate returns the Terraform for a profile. It touches neither disk nor
// network. If the profile is invalid, the error is profiles.Problems.
func Generate(p *profiles.Profile) ([]File, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	r := newRoot(p)
	subjects := []subject{
		{"versions.tf", r.versions()},
		{"apis.tf", r.apis()},
		{"network.tf", r.network()},
		{"iam.tf", r.iam()},
		{"cluster.tf", r.cluster()},
		{"node_pools.tf", r.pools()},
		{"outputs.tf", r.outputs()},
	}
	if err := r.problems.Err(); err != nil {
		return nil, err
	}
	return render(subjects)
}

// root builds one root module from a valid profile.
type root struct {
	*profiles.Profile
	grants   []grant
	problems profiles.Problems
}

func newRoot(p *profiles.Profile) *root {
	r := &root{Profile: p}
	r.grants = r.clusterGrants()
	return r
}

func (r *root) autopilot() bool { return r.Mode == profiles.Autopilot }

// subject is what one file holds.
type subject struct {
	path string
	body tf.Item
}

func render(subjects []subject) ([]File, error) {
	var files []File
	for _, s := range subjects {
		body, err := tf.Render(s.body)
		if err != nil {
			return nil, fmt.Errorf("rendering %s: %w", s.path, err)
		}
		if len(body) > 0 {
			files = append(files, File{Path: s.path, Content: stamp.Add(body)})
		}
	}
	return files, nil
}
