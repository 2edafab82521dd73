package safefile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Backup saves data under a new private name that starts with path, and returns that name.
// It never takes the place of another file, and a backup that exists is whole.
func Backup(path string, data []byte) (string, error) {
	temporary, err := writeTemporary(path, data, nil, true)
	if err != nil {
		return "", fmt.Errorf("saving a backup: %w", err)
	}
	defer func() { _ = os.Remove(temporary) }() // gone already if it was renamed
	stem := path + "." + time.Now().UTC().Format("20060102T150405Z")
	for attempt := 1; ; attempt++ {
		name := stem + ".bak"
		if attempt > 1 {
			name = fmt.Sprintf("%s-%d.bak", stem, attempt)
		}
		switch err := claim(temporary, name); {
		case err == nil:
			syncDirectory(name)
			return name, nil
		case !errors.Is(err, fs.ErrExist):
			return "", fmt.Errorf("saving a backup: %w", err)
		}
	}
}

// claim gives a file a name that nothing else has.
func claim(file, name string) error {
	if err := os.Link(file, name); err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	// Some file systems have no hard links.
	placeholder, err := os.OpenFile(name, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	if err := placeholder.Close(); err != nil {
		return err
	}
	return os.Rename(file, name)
}

// Options are those of Replace.
type Options struct {
	// Private takes away the access that others have to a file that is there.
	Private bool
	// Precondition, if set, is called under the lock, just before the file is replaced. An error stops the write.
	Precondition func() error
}

// Replace puts data at path in one step. A file that is there keeps its mode and, where possible, its owner;
// a new one is private. A symbolic link is followed, not replaced.
func Replace(path string, data []byte, options Options) error {
	path = followLinks(path)
	old, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	temporary, err := writeTemporary(path, data, old, options.Private)
	if err != nil {
		return err
	}
	if err := renameIf(temporary, path, options.Precondition); err != nil {
		_ = os.Remove(temporary) // the cause is what matters
		return err
	}
	syncDirectory(path)
	return nil
}

func renameIf(from, to string, precondition func() error) error {
	unlock, err := lock(to)
	if err != nil {
		return err
	}
	defer unlock()
	if precondition != nil {
		if err := precondition(); err != nil {
			return err
		}
	}
	return os.Rename(from, to)
}

func followLinks(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// CheckWritable reports why no file can be put at path, and makes none.
func CheckWritable(path string) error {
	directory := filepath.Dir(followLinks(path))
	_, err := os.Stat(directory)
	if err == nil {
		err = canWriteIn(directory)
	}
	if err != nil {
		return fmt.Errorf("cannot write in %s: %w", directory, withoutPath(err))
	}
	return nil
}

// Backups returns the paths of the backups that start with path, in no order.
func Backups(path string) []string {
	entries, _ := os.ReadDir(filepath.Dir(path)) // a directory that cannot be read has none
	var paths []string
	for _, entry := range entries {
		// A backup has a time before its ending. Without one, the file is Pulumi's own copy of a checkpoint.
		rest, isOfPath := strings.CutPrefix(entry.Name(), filepath.Base(path)+".")
		if isOfPath && strings.HasSuffix(rest, ".bak") {
			paths = append(paths, filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
	return paths
}

// writeTemporary writes a file beside path, with the mode and owner of like if that is not nil.
func writeTemporary(path string, data []byte, like fs.FileInfo, private bool) (string, error) {
	file, err := os.CreateTemp(filepath.Dir(path), ".stack-doctor-*.tmp")
	if err != nil {
		return "", fmt.Errorf("cannot write in %s: %w", filepath.Dir(path), withoutPath(err))
	}
	_, err = file.Write(data[writeDirect(file, data):])
	if err == nil && like != nil {
		keepOwner(file, like)
		mode := like.Mode().Perm()
		if private {
			mode &^= 0o077
		}
		err = file.Chmod(mode)
	}
	if err == nil {
		err = file.Sync()
	}
	err = cmp.Or(err, file.Close())
	if err != nil {
		return "", errors.Join(withoutPath(err), os.Remove(file.Name()))
	}
	return file.Name(), nil
}

// syncDirectory makes a new name survive a power cut, where the system allows it.
func syncDirectory(path string) {
	if directory, err := os.Open(filepath.Dir(path)); err == nil {
		_ = directory.Sync()
		_ = directory.Close()
	}
}
