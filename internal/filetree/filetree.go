// Package filetree reads files by their usual paths, whether they are on disk, in a git revision, or not written yet.
package filetree

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gkeform/gkeform/internal/text/textfile"
)

// Tree is a read-only file system that follows symbolic links. It is safe for concurrent use.
type Tree interface {
	// ReadDir returns the regular files and the directories in dir, sorted by name.
	ReadDir(dir string) ([]Entry, error)
	// ReadFile returns at most limit+1 bytes, so that the caller can tell that the limit was passed.
	ReadFile(path string, limit int) ([]byte, error)
	// Resolve returns the same path for every way to name one file or directory, whether or not it exists.
	Resolve(path string) string
}

// Entry is a file or a directory. A broken link counts as a file, and fails when it is read.
type Entry struct {
	Name          string
	IsDir, IsLink bool
}

// Disk is the real file system.
type Disk struct{}

// ReadDir implements Tree.
func (Disk) ReadDir(dir string) ([]Entry, error) {
	listed, err := os.ReadDir(dir)
	entries := make([]Entry, 0, len(listed))
	for _, e := range listed {
		mode, isLink := e.Type(), e.Type()&fs.ModeSymlink != 0
		if isLink {
			mode = 0
			if info, err := os.Stat(filepath.Join(dir, e.Name())); err == nil {
				mode = info.Mode()
			}
		}
		if mode.IsRegular() || mode.IsDir() {
			entries = append(entries, Entry{Name: e.Name(), IsDir: mode.IsDir(), IsLink: isLink})
		}
	}
	return entries, err
}

// ReadFile implements Tree.
func (Disk) ReadFile(path string, limit int) ([]byte, error) { return textfile.ReadFile(path, limit) }

// Resolve implements Tree. The result is absolute.
func (Disk) Resolve(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	return resolve(path, MaxLinks)
}

// MaxLinks ends a circle of links.
const MaxLinks = 40

// resolve follows links as far as they go, also to a target that does not exist.
func resolve(path string, links int) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if filepath.Dir(path) == path {
		return path
	}
	path = filepath.Join(resolve(filepath.Dir(path), links), filepath.Base(path))
	if target, err := os.Readlink(path); err == nil && links > 0 {
		return resolve(LinkTarget(path, target), links/2)
	}
	return path
}

// LinkTarget returns the path that a link leads to.
func LinkTarget(link, target string) string {
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(filepath.Dir(link), filepath.FromSlash(target))
}

// Empty is a tree in which every directory is empty.
type Empty struct{}

// ReadDir implements Tree.
func (Empty) ReadDir(string) ([]Entry, error) { return nil, nil }

// ReadFile implements Tree.
func (Empty) ReadFile(string, int) ([]byte, error) { return nil, fs.ErrNotExist }

// Resolve implements Tree.
func (Empty) Resolve(path string) string { return filepath.Clean(path) }

// overlay is a tree as it would be with some files written and others deleted.
type overlay struct {
	Tree
	files map[string][]byte
	added map[string][]Entry // by directory
}

// Overlay returns base with new contents for some files, by resolved path. A nil content deletes the file.
func Overlay(base Tree, files map[string][]byte) Tree {
	o := overlay{Tree: base, files: files, added: map[string][]Entry{}}
	listed := map[string]bool{}
	for path, content := range files {
		for isDir := false; content != nil && !listed[path] && path != filepath.Dir(path); path, isDir = filepath.Dir(path), true {
			dir := filepath.Dir(path)
			o.added[dir], listed[path] = append(o.added[dir], Entry{Name: filepath.Base(path), IsDir: isDir}), true
		}
	}
	return o
}

// InMemory returns a tree that holds only these files, by clean relative path.
func InMemory(files map[string][]byte) Tree { return Overlay(Empty{}, files) }

func (o overlay) ReadDir(dir string) ([]Entry, error) {
	entries, err := o.Tree.ReadDir(dir)
	dir = o.Resolve(dir)
	if len(o.added[dir]) > 0 {
		err = nil
	}
	entries = slices.DeleteFunc(entries, func(e Entry) bool {
		_, isReplaced := o.files[filepath.Join(dir, e.Name)]
		return isReplaced
	})
	entries = append(entries, o.added[dir]...)
	slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(entries, func(a, b Entry) bool { return a.Name == b.Name }), err
}

func (o overlay) ReadFile(path string, limit int) ([]byte, error) {
	content, found := o.files[o.Resolve(path)]
	switch {
	case !found:
		return o.Tree.ReadFile(path, limit)
	case content == nil:
		return nil, fs.ErrNotExist
	}
	return content, nil
}

// WorkTree returns the top of the git work tree that an absolute path is in, or "". It does not run git.
func WorkTree(dir string) string {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

// Contains reports whether a resolved path is dir itself, or lies below it.
func Contains(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}
