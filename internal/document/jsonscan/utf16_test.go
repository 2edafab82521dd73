package jsonscan

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

// inEachForm encodes the units in both byte orders, with and without a mark. It passes the mark's size.
func inEachForm(units []uint16, visit func(data []byte, markSize int)) {
	for _, order := range []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian} {
		for _, mark := range [][]uint16{nil, {0xfeff}} {
			var data []byte
			for _, unit := range slices.Concat(mark, units) {
				data = order.AppendUint16(data, unit)
			}
			visit(data, 2*len(mark))
		}
	}
}

func TestValidUTF16IsReadExactly(t *testing.T) {
	for _, want := range []string{`{}`, `{"é":"😀"}`, "{\"a\":\"\uFFFD😀\uFEFF\uFFFE\"}"} {
		inEachForm(utf16.Encode([]rune(want)), func(data []byte, _ int) {
			if got, err := Decode(data); got != want || err != nil {
				t.Errorf("% x is read as %q (%v)", data, got, err)
			}
			if _, err := Decode(data[:len(data)-1]); len(data) > 4 && !says(err, "truncated") {
				t.Errorf("% x without its last byte gives %v", data, err)
			}
		})
	}
}

func TestInvalidUTF16IsRefusedAtItsPlace(t *testing.T) {
	const high, low = 0xd83d, 0xde00
	placeByMarkSize := map[int]string{0: "at byte 6;", 2: "at byte 8;"}
	endings := [][]uint16{{high}, {low}, {high, 'a'}, {low, 'a'}, {low, high}, {low, low}, {high, high, low}}
	for _, rest := range endings {
		inEachForm(slices.Concat([]uint16{'{', '"', 0xfffd}, rest), func(data []byte, markSize int) {
			if _, err := Decode(data); !says(err, placeByMarkSize[markSize]) {
				t.Errorf("% x gives %v", data, err)
			}
		})
	}
}

func says(err error, phrase string) bool { return err != nil && strings.Contains(err.Error(), phrase) }
