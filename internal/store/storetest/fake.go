// Package storetest has a store in memory, in which a test can make any step go wrong.
package storetest

import (
	"bytes"
	"context"
	"fmt"

	"github.com/stack-doctor/stack-doctor/internal/store"
)

// A Fake is a store in memory.
type Fake struct {
	Data    []byte
	Backups [][]byte
	IsLive  bool
	// Refusal is what Check returns.
	Refusal error
	// Before runs before each step, such as "read 1" or "replace 2". It may change Data; an error fails the step.
	Before func(step string) error
	// Rewrite stands for what an import does to the bytes that it is given.
	Rewrite func([]byte) []byte
	// Steps are those taken so far.
	Steps []string

	counts map[string]int
}

// Step counts a step and asks Before about it. A test's previewer calls it too, to be part of the same record.
func (f *Fake) Step(kind string) error {
	if f.counts == nil {
		f.counts = map[string]int{}
	}
	f.counts[kind]++
	step := fmt.Sprint(kind, " ", f.counts[kind])
	f.Steps = append(f.Steps, step)
	if f.Before == nil {
		return nil
	}
	return f.Before(step)
}

// Read implements store.Store.
func (f *Fake) Read(ctx context.Context) ([]byte, error) {
	if err := f.Step("read"); err != nil {
		return nil, err
	}
	return f.Data, ctx.Err()
}

// Check implements store.Store.
func (f *Fake) Check() error { return f.Refusal }

// Backup implements store.Store.
func (f *Fake) Backup(original []byte) (string, error) {
	if err := f.Step("backup"); err != nil {
		return "", err
	}
	f.Backups = append(f.Backups, original)
	return fmt.Sprint("backup-", len(f.Backups)), nil
}

// Replace implements store.Store.
func (f *Fake) Replace(ctx context.Context, expected, next []byte) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := f.Step("replace"); err != nil {
		return err
	}
	if !bytes.Equal(f.Data, expected) {
		return store.ErrChanged
	}
	f.Data = next
	if f.Rewrite != nil {
		f.Data = f.Rewrite(next)
	}
	return nil
}

// Live implements store.Store.
func (f *Fake) Live() bool { return f.IsLive }
