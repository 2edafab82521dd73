// Package jsonscan turns the bytes of a user's file into validated JSON text.
// States, previews and Kubernetes objects all come through it, so they share encodings and limits.
//
// A file is read in four steps. Decode decompresses it and converts it to UTF-8. Open finds the document among
// any messages around it. The caller walks the document with the Scanner, which validates all that it passes.
// Close checks that no more JSON follows.
package jsonscan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unsafe"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/stack-doctor/stack-doctor/internal/document/buffer"
)

// MaxSize is the largest input, after decompression. It keeps every offset within 32 bits.
const MaxSize = 1 << 30

// ErrTooLarge is returned for input over MaxSize.
var ErrTooLarge = errors.New(
	"the input is larger than 1 GiB, the most that stack-doctor reads; check that this is the right file")

const byteOrderMark = "\uFEFF"

var (
	gzipMagic = []byte{0x1f, 0x8b}
	zstdMagic = []byte{0x28, 0xb5, 0x2f, 0xfd}
)

// Compressed reports whether data is gzip or zstd. Like Pulumi, it goes by content and not by file name.
func Compressed(data []byte) bool {
	return bytes.HasPrefix(data, gzipMagic) || bytes.HasPrefix(data, zstdMagic)
}

// Encoding names the encoding of data, unless that is plain UTF-8.
func Encoding(data []byte) string {
	if _, isUTF16 := utf16Order(data); isUTF16 {
		return "UTF-16"
	}
	if bytes.HasPrefix(data, []byte(byteOrderMark)) {
		return "UTF-8 with a byte order mark"
	}
	return ""
}

// Decode returns data as UTF-8 text. The text may share data's memory, so data must not change afterwards.
func Decode(data []byte) (string, error) {
	data, err := decompress(data, MaxSize)
	if err != nil {
		return "", err
	}
	text := String(data)
	if order, isUTF16 := utf16Order(data); isUTF16 {
		text, err = fromUTF16(data, order)
		if err != nil {
			return "", err
		}
	}
	if len(text) > MaxSize {
		return "", ErrTooLarge
	}
	return strings.TrimPrefix(text, byteOrderMark), nil
}

// DecodeStart is Decode for a file that may be cut short. Of compressed data it takes what comes before the damage.
func DecodeStart(data []byte) (string, error) {
	text, err := Decode(data)
	if err == nil || errors.Is(err, ErrTooLarge) || !Compressed(data) {
		return text, err
	}
	var start bytes.Buffer
	_, _ = inflate(&start, data, MaxSize) // it fails as it just has
	return start.String(), nil
}

// String returns data as text without a copy, so data must not change afterwards.
func String(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

// Bytes returns text's memory without a copy. The result must not be written to.
func Bytes(text string) []byte {
	return unsafe.Slice(unsafe.StringData(text), len(text))
}

func decompress(data []byte, limit int) ([]byte, error) {
	if !Compressed(data) {
		return data, nil
	}
	// Measuring first costs a second pass, but a bomb takes no memory and a state takes one exact allocation.
	size, err := inflate(io.Discard, data, limit)
	if err != nil {
		return nil, err
	}
	plain := bytes.NewBuffer(buffer.New(size + bytes.MinRead))
	if _, err := inflate(plain, data, limit); err != nil {
		return nil, err
	}
	return plain.Bytes(), nil
}

// inflate decompresses gzip or zstd data into a writer, and returns the size.
func inflate(to io.Writer, data []byte, limit int) (int, error) {
	damaged := func(err error) error {
		return fmt.Errorf("the compressed data is truncated or damaged (%w); copy the file again", err)
	}
	var plain io.Reader
	if bytes.HasPrefix(data, gzipMagic) {
		reader, err := gzip.NewReader(bytes.NewReader(data))
		if err != nil {
			return 0, damaged(err)
		}
		plain = reader
	} else {
		reader, err := zstd.NewReader(bytes.NewReader(data),
			zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(MaxSize))
		if err != nil {
			return 0, damaged(err)
		}
		defer reader.Close()
		plain = reader
	}
	size, err := io.Copy(to, io.LimitReader(plain, int64(limit)+1))
	switch {
	case size > int64(limit) || errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return 0, ErrTooLarge
	case err != nil:
		return 0, damaged(err)
	}
	return int(size), nil
}
