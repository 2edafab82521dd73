// Package jsonscan turns the bytes of a user's file into validated JSON text.
// States, previews and Kubernetes objects all come through it, so they share encodings and limits.
package jsonscan

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/klauspost/compress/zstd"

	"github.com/stack-doctor/stack-doctor/internal/document/buffer"
)

// MaxSize is the largest input, after decompression. It keeps every offset within 32 bits.
const MaxSize = 1 << 30

// ErrTooLarge is returned for input over MaxSize.
var ErrTooLarge = errors.New("the input is larger than 1 GiB, the most that stack-doctor reads; check that this is the right file")

const byteOrderMark = "\uFEFF"

var (
	gzipMagic = []byte{0x1f, 0x8b}
	zstdMagic = []byte{0x28, 0xb5, 0x2f, 0xfd}
)

// Compressed reports whether data is gzip or zstd. Like Pulumi, it goes by content and not by file name.
func Compressed(data []byte) bool {
	return bytes.HasPrefix(data, gzipMagic) || bytes.HasPrefix(data, zstdMagic)
}

// Decode returns data as UTF-8 text. The text may share data's memory, so data must not change afterwards.
func Decode(data []byte) (string, error) {
	data, err := decompress(data, MaxSize)
	if err != nil {
		return "", err
	}
	text := String(data)
	if order := utf16Order(data); order != nil {
		if text, err = fromUTF16(data, order); err != nil {
			return "", err
		}
	}
	if len(text) > MaxSize {
		return "", ErrTooLarge
	}
	return strings.TrimPrefix(text, byteOrderMark), nil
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
		reader, err := zstd.NewReader(bytes.NewReader(data), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(MaxSize))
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

// utf16Order returns nil unless data is UTF-16: with a mark, or starting with two ASCII characters.
func utf16Order(data []byte) binary.ByteOrder {
	if len(data) < 2 {
		return nil
	}
	unmarked := func(char, zero int) bool {
		return len(data) >= 4 && data[char] != 0 && data[zero] == 0 && data[char+2] != 0 && data[zero+2] == 0
	}
	switch {
	case data[0] == 0xff && data[1] == 0xfe, unmarked(0, 1):
		return binary.LittleEndian
	case data[0] == 0xfe && data[1] == 0xff, unmarked(1, 0):
		return binary.BigEndian
	}
	return nil
}

func fromUTF16(data []byte, order binary.ByteOrder) (string, error) {
	if len(data)%2 != 0 {
		return "", errors.New("the UTF-16 text is truncated in the middle of a character; write the file again")
	}
	var text strings.Builder
	text.Grow(len(data) / 2)
	for i := 0; i < len(data); i += 2 {
		char := rune(order.Uint16(data[i:]))
		if utf16.IsSurrogate(char) {
			var low rune
			if i += 2; i < len(data) {
				low = rune(order.Uint16(data[i:]))
			}
			if char = utf16.DecodeRune(char, low); char == utf8.RuneError {
				return "", fmt.Errorf("invalid UTF-16 at byte %d; write the file again", i-2)
			}
		}
		text.WriteRune(char)
	}
	return text.String(), nil
}
