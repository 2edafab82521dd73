// Package safefile reads users' files within a limit, and writes them so that a crash or a full disk loses nothing.
package safefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/stack-doctor/stack-doctor/internal/document/buffer"
	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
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
	var start []byte
	if file, ok := from.(*os.File); ok {
		var err error
		start, err = readKnownSize(file)
		if err != nil {
			return nil, withoutPath(err)
		}
	}
	rest, err := io.ReadAll(io.LimitReader(from, int64(jsonscan.MaxSize+1-len(start))))
	if len(start)+len(rest) > jsonscan.MaxSize {
		return nil, jsonscan.ErrTooLarge
	}
	if start == nil {
		return rest, withoutPath(err)
	}
	return append(start, rest...), withoutPath(err)
}

// readKnownSize reads as much as a regular file has now, into one allocation. It reads nothing of any other.
func readKnownSize(file *os.File) ([]byte, error) {
	info, statErr := file.Stat()
	position, seekErr := file.Seek(0, io.SeekCurrent)
	isAtStart := seekErr == nil && position == 0
	if statErr != nil || !isAtStart || !info.Mode().IsRegular() {
		return nil, nil //nolint:nilerr // it is then read as a stream
	}
	if info.Size() > jsonscan.MaxSize {
		return nil, jsonscan.ErrTooLarge
	}
	size := int(info.Size())
	data := buffer.New(size)[:size]
	// Filling memory that has been idle is bound by the processor, so the parts are read side by side.
	const partSize = 8 << 20
	var parts errgroup.Group
	parts.SetLimit(runtime.GOMAXPROCS(0))
	for offset := 0; offset < size; offset += partSize {
		parts.Go(func() error {
			_, err := file.ReadAt(data[offset:min(size, offset+partSize)], int64(offset))
			return err
		})
	}
	err := parts.Wait()
	if errors.Is(err, io.EOF) {
		return nil, errors.New("the file was truncated while it was being read")
	}
	if err != nil {
		return nil, err
	}
	_, err = file.Seek(int64(size), io.SeekStart)
	return data, err
}

func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
