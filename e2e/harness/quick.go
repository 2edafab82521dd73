package harness

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"
)

// NewQuick is New for tests that run pulumi very often. It has the stack dev and those named, and selects the last.
// Their key is not derived from a passphrase, which takes a third of each run, but kept by a mock of Vault.
func NewQuick(t *testing.T, stacks []string, path ...string) *Project {
	t.Helper()
	vault := httptest.NewServer(http.HandlerFunc(echoKey))
	t.Cleanup(vault.Close)
	p := newProject(t, path, []string{"VAULT_SERVER_URL=" + vault.URL, "VAULT_SERVER_TOKEN=dummy"})
	p.Stack = "dev"
	p.Program("")
	for _, stack := range append([]string{"dev"}, stacks...) {
		p.Pulumi("stack", "init", stack, "--secrets-provider", "hashivault://test")
	}
	return p
}

// echoKey serves the two calls of Vault's transit engine, and encrypts nothing.
func echoKey(w http.ResponseWriter, r *http.Request) {
	var request struct{ Plaintext, Ciphertext string }
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	key := cmp.Or(request.Plaintext, request.Ciphertext)
	answer := map[string]map[string]string{"data": {"plaintext": key, "ciphertext": key}}
	_ = json.NewEncoder(w).Encode(answer) // the CLI reports an answer that is cut short
}
