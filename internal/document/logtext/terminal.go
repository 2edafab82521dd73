package logtext

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/stack-doctor/stack-doctor/internal/document/buffer"
	"github.com/stack-doctor/stack-doctor/internal/document/jsonscan"
	"github.com/stack-doctor/stack-doctor/internal/document/logtext/pattern"
)

const escape = '\x1b'

var (
	// lostColour matches a colour code whose escape character was dropped or made visible, from its bracket on.
	lostColour = pattern.MustCompile(`^\[[0-9][0-9;]*m`)
	// rawColour matches what Pulumi writes with --color raw.
	rawColour = pattern.MustCompile(`<\{%[a-z0-9 ]+%\}>`)
	// concealed matches text that no terminal shows. Jenkins keeps its notes there.
	concealed = pattern.MustCompile(`\x1b\[8m[^\x1b\n]*\x1b\[0m`)
)

// render returns the text that stays on a terminal.
func render(text string) string {
	if strings.Contains(text, "<{%reset%}>") {
		text = rawColour.ReplaceAllString(text, "")
	}
	if strings.Contains(text, "\x1b[8m") {
		text = concealed.ReplaceAllString(text, "")
	}
	if strings.Contains(text, "[0m") && !strings.Contains(text, "\x1b") && !strings.Contains(text, `\u001b[`) {
		text = trimLostColours(text)
	}
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	if !strings.Contains(text, "\r") && !strings.Contains(text, "\x1b") {
		return text
	}
	s := &screen{scrolled: buffer.New(len(text)), lines: make([][]byte, 1)}
	for text != "" {
		text = s.read(text)
	}
	s.scroll(len(s.lines) - 1)
	return jsonscan.String(append(s.scrolled, s.lines[0]...))
}

func trimLostColours(text string) string {
	out := buffer.New(len(text))
	copied := 0
	for at := 0; ; at++ {
		next := strings.IndexByte(text[at:], '[')
		if next < 0 {
			return jsonscan.String(append(out, text[copied:]...))
		}
		at += next
		if length := lostColour.End(text[at:]); length >= 0 {
			out, copied = append(out, trimVisibleEscape(text[copied:at])...), at+length
		}
	}
}

func trimVisibleEscape(text string) string {
	if last, size := utf8.DecodeLastRuneInString(text); last == '␛' || last == '←' || last == utf8.RuneError {
		return text[:len(text)-size]
	}
	return strings.TrimSuffix(text, "^[")
}

// screenHeight is how far the cursor can go back up.
const screenHeight = 1000

// A screen is as much of a terminal as programs use to redraw their progress: they write whole lines over old ones.
type screen struct {
	scrolled []byte
	lines    [][]byte
	spare    [][]byte // the memory of lines that have scrolled away
	row      int
	atStart  bool // the cursor has gone to the start of its line, so the next text replaces that line
}

// read acts on the control character or the plain run that starts text, and returns the rest.
func (s *screen) read(text string) string {
	switch text[0] {
	case escape:
		return s.readSequence(text[1:])
	case '\r':
		s.atStart = true
	case '\n':
		s.newLine()
	default:
		end := 1
		for end < len(text) && text[end] > escape { // the other two come before it
			end++
		}
		s.erase()
		s.lines[s.row] = append(s.lines[s.row], text[:end]...)
		return text[end:]
	}
	return text[1:]
}

func (s *screen) erase() {
	if s.atStart {
		s.lines[s.row], s.atStart = s.lines[s.row][:0], false
	}
}

func (s *screen) newLine() {
	s.row++
	s.atStart = true
	if s.row == len(s.lines) {
		var line []byte
		if last := len(s.spare) - 1; last >= 0 {
			line, s.spare = s.spare[last], s.spare[:last]
		}
		s.lines = append(s.lines, line)
	}
	if s.row >= 2*screenHeight {
		s.scroll(screenHeight)
	}
}

// scroll moves the first lines out of the cursor's reach.
func (s *screen) scroll(count int) {
	for _, line := range s.lines[:count] {
		s.scrolled = append(append(s.scrolled, line...), '\n')
		s.spare = append(s.spare, line[:0])
	}
	s.lines, s.row = s.lines[count:], s.row-count
}

// readSequence acts on what follows an escape character, and returns the rest. No sequence goes past its line.
func (s *screen) readSequence(text string) string {
	if text == "" {
		return ""
	}
	switch text[0] {
	case '[':
		rest := text[1:]
		for rest != "" && '0' <= rest[0] && rest[0] <= '?' { // the parameters
			rest = rest[1:]
		}
		if rest == "" || rest[0] < ' ' {
			return rest
		}
		s.control(text[1:len(text)-len(rest)], rest[0])
		return rest[1:]
	case ']', '_', 'P', '^': // a title, a link, or Buildkite's timestamp
		end := strings.IndexAny(text, "\a\x1b\n")
		if end < 0 {
			return ""
		}
		return strings.TrimPrefix(text[end:], "\a")
	case '(', ')':
		return strings.TrimPrefix(text[1:], "B")
	case '\\', '=', '>', '7', '8':
		return text[1:]
	}
	return text
}

func (s *screen) control(parameter string, command byte) {
	if command == 'm' { // a colour, as most are
		return
	}
	count, _ := strconv.Atoi(parameter)
	count = min(max(count, 1), screenHeight)
	switch command {
	case 'A', 'F':
		s.row, s.atStart = max(s.row-count, 0), true
	case 'B', 'E':
		s.row, s.atStart = min(s.row+count, len(s.lines)-1), true
	case 'G':
		s.atStart = s.atStart || count == 1
	case 'K':
		s.atStart = s.atStart || parameter == "2"
		s.erase()
	}
}
