package store

import (
	"context"
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/store/safefile"
)

// A Checkpoint is a file that gets a state as a backend stores it. Unlike a File, it may be a backend's own: SST has
// no import, and hands its editor one in a folder that it deletes afterwards.
type Checkpoint struct {
	File
	// owner is the stack whose state the file gets.
	owner Place
}

// NewCheckpoint returns the file at path, for the state of a stack.
func NewCheckpoint(path string, owner Place) Checkpoint { return Checkpoint{File{Path: path}, owner} }

// Check implements Store.
func (c Checkpoint) Check() error {
	if stored := StoredAt(c.Path); InBackend(c.Path) && (!stored.InReach() || stored.Other(c.owner)) {
		return fmt.Errorf("%s is among a backend's own files, and is not the checkpoint of %s", c.Path, c.owner)
	}
	if err := c.checkUnlocked(); err != nil {
		return err
	}
	if err := safefile.CheckWritable(backupStem(c.owner.String())); err != nil {
		return fmt.Errorf("its backup goes into the working directory: %w", err)
	}
	return c.checkWritable()
}

func (c Checkpoint) checkUnlocked() error {
	if locks := StoredAt(c.Path).Locks(); len(locks) > 0 {
		return fmt.Errorf("its stack has been %s, and that update would overwrite the change", locks[0])
	}
	return nil
}

// Backup implements Store. It saves to the working directory, which outlives the file's own.
func (c Checkpoint) Backup(original []byte) (string, error) {
	return safefile.Backup(backupStem(c.owner.String()), original)
}

// Replace implements Store.
func (c Checkpoint) Replace(ctx context.Context, expected, next []byte) error {
	if err := c.checkUnlocked(); err != nil {
		return err
	}
	return c.File.Replace(ctx, expected, next)
}
