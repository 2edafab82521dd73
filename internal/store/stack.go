package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/stack-doctor/stack-doctor/internal/store/pulumi"
	"github.com/stack-doctor/stack-doctor/internal/store/safefile"
)

// A Stack is a live stack, reached through the user's pulumi.
type Stack struct {
	CLI  pulumi.CLI
	Name string // as --stack takes it
	// Project goes into the names of backups, unless Name has one.
	Project string
	// EvenUnloadable lets Read answer for a checkpoint that Pulumi cannot load: with the checkpoint's own bytes
	// where the backend is a directory, and otherwise with nothing.
	EvenUnloadable bool

	unloadable error
	checkpoint string // the file that was read in place of an export
	broken     []byte // what that held
}

// Broken returns the bytes of a checkpoint that Pulumi cannot load, if Read got them.
func (s *Stack) Broken() (data []byte, isInReach bool) { return s.broken, s.checkpoint != "" }

// Unloadable returns Pulumi's error if Read has met a checkpoint that it cannot load, and whether Read got its bytes.
func (s *Stack) Unloadable() (read bool, reason error) { return s.checkpoint != "", s.unloadable }

// Read implements Store.
func (s *Stack) Read(ctx context.Context) ([]byte, error) {
	data, err := s.CLI.Export(ctx, s.Name)
	if !s.EvenUnloadable || !errors.Is(err, pulumi.ErrUnloadable) {
		return data, err
	}
	s.unloadable = err
	backend, err := BackendOf(ctx, s.CLI)
	if err != nil {
		return nil, err
	}
	project, stack := s.CLI.SplitName(s.Name)
	if s.checkpoint = backend.Stack(Place{project, stack}).Checkpoint(); s.checkpoint == "" {
		return nil, nil
	}
	s.broken, err = safefile.Read(s.checkpoint)
	return s.broken, err
}

// Check implements Store.
func (s *Stack) Check() error {
	if err := safefile.CheckWritable(s.BackupStem()); err != nil {
		return fmt.Errorf("its backup goes into the working directory: %w", err)
	}
	return nil
}

// Previous returns Pulumi's copy of the write before a checkpoint that it cannot load, or nil if there is none.
func (s *Stack) Previous() []byte {
	if s.checkpoint == "" {
		return nil
	}
	data, _ := safefile.Read(s.checkpoint + PreviousWriteEnding) // a stack that was written once has none
	return data
}

// Backup implements Store. It saves to the working directory. The import will overwrite the previous write,
// which may be the last one that is whole, so that is saved too: under the same name, with PreviousEnding added.
func (s *Stack) Backup(original []byte) (string, error) {
	path, err := safefile.Backup(s.BackupStem(), original)
	if previous := s.Previous(); err == nil && len(previous) > 0 {
		err = safefile.Replace(path+PreviousEnding, previous, safefile.Options{Private: true})
	}
	return path, err
}

// PreviousEnding marks the backup of a Previous.
const PreviousEnding = ".previous"

// BackupStem returns what the names of the stack's backups start with.
func (s *Stack) BackupStem() string {
	name, place := s.Name, PlaceOfName(s.Name)
	if project := cmp.Or(place.Project, s.Project); project != "" {
		name = project + "/" + place.Stack
	}
	return backupStem(name)
}

func backupStem(name string) string {
	return "stack-" + FileName(strings.ReplaceAll(name, "/", "-")) + ".json"
}

// FileName returns a name with all that could mean something to a file system or a shell replaced.
func FileName(name string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) || c == '-' {
			return c
		}
		return '_'
	}, name)
}

// Replace implements Store. Pulumi has no lock that spans export and import, so an update in the moment between
// the two would be lost.
func (s *Stack) Replace(ctx context.Context, expected, next []byte) error {
	current, err := s.Read(ctx)
	if err != nil {
		return err
	}
	if !bytes.Equal(current, expected) {
		return ErrChanged
	}
	err = s.CLI.Import(ctx, s.Name, next)
	switch {
	case err == nil || errors.Is(err, pulumi.ErrInterrupted):
		return err
	case errors.Is(err, pulumi.ErrUnconfirmed):
		return Uncertain(err)
	}
	// Pulumi says that it refused the state. Believe that only if the stack is still as it was.
	if now, readErr := s.Read(context.WithoutCancel(ctx)); readErr != nil || !bytes.Equal(now, expected) {
		return Uncertain(err)
	}
	return err
}

// Live implements Store.
func (*Stack) Live() bool { return true }
