// Package workdir brings a folder in line with generated files. It plans every
// change first, and one conflict with a user's work means that nothing is written.
package workdir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gkeform/gkeform/internal/text/textfile"
)

// File is a file that the folder should hold. Unless it is a starter or a
// replacement, its content carries a stamp.
type File struct {
	Path    string // relative to the folder, with forward slashes
	Content []byte
	Starter bool // written if missing, kept up while it is unedited, and never touched once it is
	// The rest is for a starter.
	Optional bool // not written if missing
	// Released reports whether a text with no stamp is what the first release wrote. It may be nil.
	Released func(text string) bool
	// Mentions are what an edited version must still hold to agree with the profile.
	Mentions []Mention
	// Gained are the like, but count only once a fresh one has changed: the user may have arranged them in another way.
	Gained []Mention
	// Mark, if set, is what a file with no stamp must hold to count as an edited version. Any other is a conflict.
	Mark    string
	Replace bool // takes the place of whatever is there, which is kept as a backup
}

// Mention is a word of a starter that follows from the profile.
type Mention struct {
	Word string
	For  string // what it is there for, where the word does not say
}

func (m Mention) String() string {
	if m.For == "" {
		return m.Word
	}
	return m.Word + " (" + m.For + ")"
}

// Options adjusts a plan.
type Options struct {
	Force bool // settle conflicts by keeping the user's version as a backup
	// Only names the one sub-folder that the files stand for. Nothing outside it is stale.
	Only string
}

// Action is what happens to a file, as a verb.
type Action string

// The actions.
const (
	Create Action = "create"
	Update Action = "update"
	Remove Action = "remove"
)

// Reason is why a file cannot be changed without losing someone's work.
type Reason int

// The reasons.
const (
	Edited      Reason = iota // generated, then changed by hand
	Foreign                   // never generated, and in the way
	EditedStale               // changed by hand, and no longer generated
)

// Change is one file to create, update or remove.
type Change struct {
	Path   string
	Action Action
	Backup string // where the old content is kept, if it is

	old, content []byte
	mode         fs.FileMode // of the old file
	isUsers      bool        // it cannot be generated again
}

// Conflict is a change that needs Options.Force.
type Conflict struct {
	Change
	Reason Reason
}

// EditedStarter is how a starter differs from a fresh one.
type EditedStarter struct {
	Change
	// Behind is set if a fresh one is no longer what this one began as.
	Behind bool
	// Lacks has what the profile says and the file does not.
	Lacks []string
	// Keeps has the folders of environments that a workflow names and the profile does not.
	Keeps []string
}

// Plan is the difference between a folder and the files that it should hold.
type Plan struct {
	Changes   []Change
	Conflicts []Conflict
	// Edited are the starters that are the user's own by now, and stay as they are.
	Edited []EditedStarter
	// Orphans are the edited starters of a pipeline that the profile no longer gives. They stay too.
	Orphans []string
	// Left are the folders of environments that the profile no longer has. They stay as they are.
	Left []string

	leftovers []string // temporary files of a run that was killed
}

// Inspect returns what Write would do, and changes nothing.
func Inspect(dir string, files []File, opts Options) (*Plan, error) {
	if err := checkPaths(files); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) {
		plan := &Plan{}
		for _, f := range files {
			if !f.Optional {
				plan.Changes = append(plan.Changes, Change{Path: f.Path, Action: Create, content: f.Content})
			}
		}
		return plan, nil
	}
	if err != nil {
		return nil, failure("use the folder", dir, err)
	}
	defer root.Close()
	return folder{root}.plan(files, opts)
}

// Write makes a plan and, unless it has conflicts, carries it out, creating dir if
// need be. After an error the folder is as it was. Runs on one folder take turns.
func Write(dir string, files []File, opts Options) (plan *Plan, err error) {
	if err := checkPaths(files); err != nil {
		return nil, err
	}
	err = inLockedFolder(dir, func(f folder) error {
		if plan, err = f.plan(files, opts); err != nil || len(plan.Conflicts) > 0 {
			return err
		}
		return f.apply(plan)
	})
	return plan, err
}

// inLockedFolder creates dir if need be, and removes it again if the work fails.
func inLockedFolder(dir string, work func(folder) error) (err error) {
	missing := missingFolders(dir)
	defer func() {
		if err != nil {
			for _, made := range missing {
				_ = os.Remove(made) // fails, rightly, if someone else has filled it
			}
		}
	}()
	if err := os.MkdirAll(dir, folderMode); err != nil {
		return failure("create the folder", dir, err)
	}
	f, release, err := openLocked(dir)
	if err != nil {
		return err
	}
	defer release()
	return work(f)
}

// missingFolders returns dir and its parents as far as they do not exist, deepest first.
func missingFolders(dir string) []string {
	var missing []string
	for dir = filepath.Clean(dir); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, dir)
	}
	return missing
}

// failure names the user's file, in place of a system call and a temporary name.
func failure(verb, path string, err error) error {
	return fmt.Errorf("cannot %s %s: %w", verb, path, textfile.Cause(err))
}
