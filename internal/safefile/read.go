// Package safefile reads users' files within a limit, and writes them so that a crash or a full disk loses nothing.
package safefile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/stack-doctor/stack-doctor/internal/jsontext"
)

// Read returns a file's bytes. Its errors do not repeat the path.
func Read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, withoutPath(err)
	}
	defer func() { _ = file.Close() }() // nothing was written
	return ReadAll(file)
}

// ReadAll reads to the end, or to the limit on input.
func ReadAll(from io.Reader) ([]byte, error) {
	size := int64(0)
	if file, ok := from.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			size = info.Size()
		}
	}
	if size > jsontext.MaxSize {
		return nil, jsontext.ErrTooLarge
	}
	limited := io.LimitReader(from, jsontext.MaxSize+1)
	var data []byte
	var err error
	if size == 0 {
		data, err = io.ReadAll(limited)
	} else {
		buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		_, err = buffer.ReadFrom(limited)
		data = buffer.Bytes()
	}
	if len(data) > jsontext.MaxSize {
		return nil, jsontext.ErrTooLarge
	}
	return data, withoutPath(err)
}

func withoutPath(err error) error {
	if pathError := (*fs.PathError)(nil); errors.As(err, &pathError) {
		return pathError.Err
	}
	return err
}
