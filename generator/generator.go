// Package generator turns a profile into Terraform.
package generator

// File is one generated file.
type File struct {
	// Path is relative to the output folder, with forward slashes.
	Path    string
	Content []byte
	// Starter marks a file that is written once and then belongs to the user.
	Starter bool
}
