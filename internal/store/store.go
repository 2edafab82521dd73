// Package store is where a state lives: a file, standard output, a live stack, or a DIY backend's directory.
// It moves bytes, and leaves it to package commit to say whether they should be moved.
package store

import (
	"context"
	"errors"
)

// A Store holds one state.
type Store interface {
	// Read returns what the store holds, which is nothing for a file that does not exist.
	Read(ctx context.Context) ([]byte, error)
	// Check reports why Replace would be refused, and changes nothing.
	Check() error
	// Backup saves what the store held in a new private file, and returns that file's path.
	Backup(original []byte) (path string, err error)
	// Replace puts next in the store, if that still holds expected. After an error the store is as it was,
	// unless the error is ErrUncertain. Once it has begun to write, ctx no longer stops it.
	Replace(ctx context.Context, expected, next []byte) error
	// Live reports whether Replace is an import by Pulumi, which refuses some states, discards pending operations,
	// and stores the rest in other bytes than it was given.
	Live() bool
}

var (
	// ErrChanged is returned by Replace when the store no longer holds what was expected.
	ErrChanged = errors.New("it changed while stack-doctor was working, so someone else is using it")
	// ErrUncertain marks a failure of Replace after which the store may hold the new state, now or later.
	ErrUncertain = errors.New("the write may have happened")
)

// Uncertain marks an error as ErrUncertain, and keeps its words.
func Uncertain(err error) error { return uncertain{err} }

type uncertain struct{ error }

func (u uncertain) Unwrap() []error { return []error{u.error, ErrUncertain} }
