package identity

import (
	"strings"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func TestAKubeconfigPastALimitShowsNoServer(t *testing.T) {
	const text = "base: &b {server: HTTPS://a/}\nclusters: [{name: k, cluster: {<<: *b}}]\nusers:\n"
	for aliases, want := range map[int]string{100: "https://a", 10_000: ""} {
		if got := apiServer(text+strings.Repeat("- *b\n", aliases), "", ""); got != want {
			t.Errorf("with %d aliases: got %q, want %q", aliases, got, want)
		}
	}
}

func TestKeysDoNotGrowWithAKubeconfig(t *testing.T) {
	long := strings.Repeat("x", 10_000)
	for _, kubeconfig := range []any{long, statetest.Ciphertext(long)} {
		s := statetest.New("dev")
		provider := s.Provider("kubernetes", "cluster", statetest.Map{"kubeconfig": kubeconfig})
		s.Custom("kubernetes:core/v1:ConfigMap", "a", "web/a", nil, nil).Provider = statetest.Reference(provider)
		parsed, err := snapshot.Parse(s.Export())
		if err != nil {
			t.Fatal(err)
		}
		for _, k := range NewReader(parsed).Object(parsed.Resources[len(parsed.Resources)-1]).keys(Same) {
			if len(k.where) > 200 {
				t.Errorf("a key has %d bytes", len(k.where))
			}
		}
	}
}
