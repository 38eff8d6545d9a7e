// Package templates holds the text of the files that are not HCL.
package templates

import _ "embed" // for the texts below

// Gitignore keeps state, plans and downloads out of version control.
//
//go:embed gitignore.txt
var Gitignore string

// Readme is the text/template of a cluster's README.
//
//go:embed readme.md.tmpl
var Readme string
