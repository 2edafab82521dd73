package cli

import (
	"slices"
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func TestSetTakesAValueFromAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	s := statetest.New("dev")
	s.Provider("kubernetes", "k", object{"kubeconfig": "token: expired"})
	set := []string{"edit", "set", "--name", "k", "--path", "inputs.kubeconfig", "--value-file", "value"}
	for content, want := range map[string]string{
		"users:\n- token: fresh\n": "users:\n- token: fresh\n",
		"https://app:fresh@db\r\n": "https://app:fresh@db",
		"\xff\xfea\x00b\x00\n\x00": "ab",
	} {
		write(t, "value", content)
		same(t, "the value", resources(t, edited(t, s.Export(), set...))[1].Inputs["kubeconfig"], any(want))
		if dry := pipe(t, s.Export(), set...); strings.Contains(dry.output(), "fresh") {
			t.Errorf("the value is printed: %s", dry)
		}
	}
	pipe(t, s.Export(), slices.Concat(set, []string{"--value", "x"})...).refuses("one of")
	write(t, "value", "\n")
	pipe(t, s.Export(), set...).refuses("empty")
	write(t, "value", "key \xc3\x28")
	pipe(t, s.Export(), set...).refuses("not text")
	write(t, "migration.yaml", "version: 1\nsteps:\n- set: {name: k, path: inputs.kubeconfig, value-file: value}\n")
	pipe(t, s.Export(), "migrate", "migration.yaml").refuses("value-file")
}
