package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/stack-doctor/stack-doctor/internal/store/safefile"
)

// A File is a regular file, which need not exist yet.
type File struct {
	Path string
	// Private takes away the access that others have to it.
	Private bool
}

// Read implements Store.
func (f File) Read(context.Context) ([]byte, error) {
	data, err := safefile.Read(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// Check implements Store.
func (f File) Check() error {
	if InBackend(f.Path) {
		return fmt.Errorf("%s is among a backend's own files, which Pulumi reads. "+
			"Write the result elsewhere with -o FILE, and import that", f.Path)
	}
	return f.checkWritable()
}

func (f File) checkWritable() error {
	if info, err := os.Stat(f.Path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file; for standard output, use -o -", f.Path)
	}
	return safefile.CheckWritable(f.Path)
}

// Backup implements Store.
func (f File) Backup(original []byte) (string, error) { return safefile.Backup(f.Path, original) }

// Replace implements Store. Two runs of stack-doctor take turns, so the second sees what the first wrote.
func (f File) Replace(ctx context.Context, expected, next []byte) error {
	checkUnchanged := func() error {
		current, err := f.Read(ctx)
		switch {
		case err != nil:
			return err
		case !bytes.Equal(current, expected):
			return ErrChanged
		}
		return ctx.Err()
	}
	err := safefile.Replace(f.Path, next, safefile.Options{Private: f.Private, Precondition: checkUnchanged})
	if err != nil {
		return fmt.Errorf("writing %s: %w", f.Path, err)
	}
	return nil
}

// Live implements Store.
func (File) Live() bool { return false }

// A Stream is standard output. It holds nothing, so it needs no backup.
type Stream struct{ io.Writer }

// Read implements Store.
func (Stream) Read(context.Context) ([]byte, error) { return nil, nil }

// Check implements Store.
func (Stream) Check() error { return nil }

// Backup implements Store.
func (Stream) Backup([]byte) (string, error) { return "", errors.ErrUnsupported }

// Replace implements Store.
func (s Stream) Replace(_ context.Context, _, next []byte) error {
	if _, err := s.Write(next); err != nil {
		return fmt.Errorf("writing the state: %w", err)
	}
	return nil
}

// Live implements Store.
func (Stream) Live() bool { return false }
