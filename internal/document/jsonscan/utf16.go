package jsonscan

import (
	"bytes"
	"errors"
	"fmt"

	"golang.org/x/text/encoding/unicode"
)

// utf16Order recognises UTF-16, which Windows PowerShell writes: by its byte order mark, or else by two ASCII
// characters at the start.
func utf16Order(data []byte) (order unicode.Endianness, isUTF16 bool) {
	startsWithASCII := func(low, high int) bool {
		isASCII := func(at int) bool { return data[at+low] != 0 && data[at+high] == 0 }
		return len(data) >= 4 && isASCII(0) && isASCII(2)
	}
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}), startsWithASCII(0, 1):
		return unicode.LittleEndian, true
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}), startsWithASCII(1, 0):
		return unicode.BigEndian, true
	}
	return order, false
}

// fromUTF16 converts data to UTF-8, with its byte order mark if it has one. It refuses invalid UTF-16.
func fromUTF16(data []byte, order unicode.Endianness) (string, error) {
	if len(data)%2 != 0 {
		return "", errors.New("the UTF-16 text is truncated in the middle of a character; write the file again")
	}
	encoding := unicode.UTF16(order, unicode.IgnoreBOM)
	text, err := encoding.NewDecoder().Bytes(data)
	if err != nil {
		return "", err
	}
	// The decoder reports no error: it writes U+FFFD for what is invalid. A valid text may hold that character
	// too, but only a valid text encodes back to the same bytes.
	if !bytes.Contains(text, []byte("\uFFFD")) {
		return String(text), nil
	}
	encoded, err := encoding.NewEncoder().Bytes(text)
	if err != nil {
		return "", err
	}
	for at := 0; at < len(data); at += 2 {
		if !bytes.HasPrefix(encoded[at:], data[at:at+2]) {
			return "", fmt.Errorf("invalid UTF-16 at byte %d; write the file again", at)
		}
	}
	return String(text), nil
}
