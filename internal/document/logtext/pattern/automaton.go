package pattern

import (
	"encoding/binary"
	"regexp/syntax"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// mostStates bounds an automaton's memory, at about 1 kB a state.
const mostStates = 4096

// endOfText is how package syntax writes the place before or after a text.
const endOfText rune = -1

// An automaton is the deterministic form of an expression's program. It works out a step when a text first takes it.
type automaton struct {
	program    *syntax.Prog
	isAnchored bool
	start      *state

	mutex  sync.Mutex
	states map[string]*state
}

// A state is where the program may be after some text.
type state struct {
	matched bool // a match ends before the last character
	isDone  bool // no better match can follow

	threads  []uint32 // instructions, from the one that is preferred
	previous rune     // a character of the last one's kind, which \b and ^ ask for
	searches bool     // a match may still begin

	afterASCII [utf8.RuneSelf]atomic.Pointer[state]
	afterEnd   atomic.Pointer[state]
	afterOther sync.Map // by rune
}

// newAutomaton takes an expression that is known to be valid.
func newAutomaton(expression string) *automaton {
	tree, _ := syntax.Parse(expression, syntax.Perl)
	program, _ := syntax.Compile(tree.Simplify())
	return &automaton{
		program: program, isAnchored: program.StartCond()&syntax.EmptyBeginText != 0,
		start: &state{previous: endOfText, searches: true}, states: map[string]*state{},
	}
}

// end returns where the first match ends, or -1. That is not known if the text needs too many states.
func (a *automaton) end(text string) (end int, isKnown bool) {
	s, end := a.start, -1
	for i := 0; i < len(text); {
		var next *state
		if text[i] < utf8.RuneSelf {
			next = s.afterASCII[text[i]].Load()
		}
		size := 1
		if next == nil {
			var c rune
			c, size = utf8.DecodeRuneInString(text[i:])
			if next = a.after(s, c); next == nil {
				return 0, false
			}
		}
		if next.matched {
			end = i
		}
		if next.isDone {
			return end, true
		}
		s, i = next, i+size
	}
	if s.afterEnd.Load() == nil {
		s.afterEnd.Store(a.step(s, endOfText))
	}
	last := s.afterEnd.Load()
	if last != nil && last.matched {
		end = len(text)
	}
	return end, last != nil
}

// after is step with a memory.
func (a *automaton) after(s *state, c rune) *state {
	if c < utf8.RuneSelf {
		next := a.step(s, c)
		s.afterASCII[c].Store(next)
		return next
	}
	if next, known := s.afterOther.Load(c); known {
		return next.(*state)
	}
	next := a.step(s, c)
	s.afterOther.Store(c, next)
	return next
}

// step returns the state after a character, or nil if there are too many.
func (a *automaton) step(s *state, c rune) *state {
	next := &state{previous: kindOf(c)}
	for _, at := range a.ready(s, c) {
		instruction := &a.program.Inst[at]
		if instruction.Op == syntax.InstMatch { // the threads that are less preferred end here
			next.matched = true
			break
		}
		if c != endOfText && instruction.MatchRune(c) {
			next.threads = append(next.threads, instruction.Out)
		}
	}
	next.searches = s.searches && !next.matched && !a.isAnchored
	next.isDone = next.threads == nil && !next.searches
	return a.intern(next)
}

// ready follows a state's threads to the instructions that read a character or end a match, in the order of preference.
func (a *automaton) ready(s *state, c rune) (ready []uint32) {
	seen := make([]bool, len(a.program.Inst))
	var follow func(at uint32)
	follow = func(at uint32) {
		if seen[at] {
			return
		}
		seen[at] = true
		switch instruction := &a.program.Inst[at]; instruction.Op {
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			follow(instruction.Out)
			follow(instruction.Arg)
		case syntax.InstNop, syntax.InstCapture:
			follow(instruction.Out)
		case syntax.InstEmptyWidth:
			if instruction.MatchEmptyWidth(s.previous, c) {
				follow(instruction.Out)
			}
		default:
			ready = append(ready, at)
		}
	}
	for _, at := range s.threads {
		follow(at)
	}
	if s.searches {
		follow(uint32(a.program.Start))
	}
	return ready
}

func kindOf(c rune) rune {
	switch {
	case c == '\n':
		return c
	case syntax.IsWordChar(c):
		return 'a'
	}
	return ' '
}

// intern returns the one state that is equal to s, or nil if there is no room for it.
func (a *automaton) intern(s *state) *state {
	key, _ := binary.Append([]byte{byte(s.previous)}, binary.LittleEndian, []bool{s.matched, s.searches})
	key, _ = binary.Append(key, binary.LittleEndian, s.threads) // both have types of a fixed size
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.states[string(key)] == nil && len(a.states) < mostStates {
		a.states[string(key)] = s
	}
	return a.states[string(key)]
}
