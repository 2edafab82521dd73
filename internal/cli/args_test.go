package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

// A command line is made of pieces whose meaning is known, and then shuffled.
func checkArrangement(t *testing.T, seed int, odd string) {
	random := statetest.Rand(seed)
	values := []string{odd, "-h", "--help", "--", "-", "--write", "help", "set", "-o", "a=b", "--value=x", "file.json"}
	pieces := [][]string{{"--write"}, {"-yes"}, {"--verify=false"}, {"--json=" + statetest.Pick(random, values)}}
	for _, flag := range []string{"--value", "--name", "-name", "-o", "--path"} {
		pieces = append(pieces, []string{flag, statetest.Pick(random, values)})
	}
	for range random.IntN(4) {
		files := []string{"prod.json", "-", "help", "h", "edit", "false", "x" + odd}
		pieces = append(pieces, []string{statetest.Pick(random, files)})
	}
	random.Shuffle(len(pieces), func(i, j int) { pieces[i], pieces[j] = pieces[j], pieces[i] })
	args, want := []string{"edit", "set"}, commandLine{words: []string{"edit", "set"}}
	for _, piece := range pieces[random.IntN(len(pieces)):] {
		args = append(args, piece...)
		if piece[0] == "-" || !strings.HasPrefix(piece[0], "-") {
			want.operands = append(want.operands, piece...)
		} else {
			want.words = append(want.words, piece...)
		}
	}
	if last := statetest.Pick(random, values); random.IntN(3) == 0 && last != "" {
		args, want.operands = append(args, "--", last), append(want.operands, last)
	}
	got, err := arrange((&program{}).newApp().Commands, args)
	if err != nil || !slices.Equal(got.words, want.words) || !slices.Equal(got.operands, want.operands) {
		t.Fatalf("%q is arranged as %q (%v), want %q", args, got, err, want)
	}
}

func FuzzNoOperandIsLost(f *testing.F) {
	for seed := range 300 {
		f.Add(seed, "odd")
	}
	f.Fuzz(checkArrangement)
}

func TestAValueThatLooksLikeAFlagIsAValue(t *testing.T) {
	t.Chdir(t.TempDir())
	healthy, _ := shop()
	for _, value := range []string{"-h", "--help", "--", "--write"} {
		write(t, "state.json", healthy)
		write(t, "prod.json", healthy)
		run(t, "edit", "set", "--name", "worker", "--path", "inputs.note", "--value", value, "prod.json", "--write").
			exits(0)
		same(t, "state.json", string(read(t, "state.json")), string(healthy))
		same(t, "the note", resources(t, read(t, "prod.json"))[2].Inputs["note"], any(value))
	}
}

func TestASingleValuedOptionTakesOneValue(t *testing.T) {
	t.Chdir(t.TempDir())
	healthy, _ := shop()
	write(t, "state.json", healthy)
	for _, args := range [][]string{
		{"rename", "--name", "worker", "--to", "a", "--to", "b"},
		{"restack", "--to-stack=a", "--to-stack=b"},
		{"set", "--name", "worker", "--path", "inputs.note", "--value", "a", "--value", "a"},
	} {
		run(t, slices.Concat([]string{"edit"}, args, []string{"state.json", "--write"})...).exits(2)
		same(t, "state.json", string(read(t, "state.json")), string(healthy))
	}
	run(t, "edit", "set", "--name", "worker", "--path", "inputs.note", "--value", "", "state.json", "--write").exits(0)
	same(t, "the note", resources(t, read(t, "state.json"))[2].Inputs["note"], any(""))
}
