package cli

import (
	"bytes"
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func TestAStaleSecretNameIsNotReplacedByPlainText(t *testing.T) {
	s := statetest.New("dev")
	s.Role(s.Root(), "worker").Inputs["name"] = statetest.Plaintext("worker-0a0a0a0")
	pipe(t, s.Export(), "scan").says("autoname-stale")
	same(t, "the state", string(edited(t, s.Export(), "fix", "--include-review")), string(s.Export()))
}

func TestSetKeepsASecretASecret(t *testing.T) {
	s := statetest.New("dev")
	s.Custom("acme:index:Database", "db", "1",
		object{"password": statetest.Ciphertext("a"), "login": object{"pin": statetest.Ciphertext("b")}},
		object{"token": statetest.Ciphertext("c")})
	for _, key := range []string{"password", "login", "token"} {
		result := edited(t, s.Export(), "edit", "set", "--name", "db", "--path", "inputs."+key, "--value", "new")
		got := resources(t, result)[2].Inputs[key]
		same(t, key, string(statetest.Encode(got)), string(statetest.Encode(statetest.Plaintext("new"))))
	}
}

func TestResourcesAreNotPointedAtAProviderOfAnotherPackage(t *testing.T) {
	s := statetest.New("dev")
	s.Role(s.Root(), "worker")
	s.Custom("gcp:pubsub/topic:Topic", "jobs", "1", nil, nil)
	s.Provider("aws", "other-aws", nil)
	s.Provider("gcp", "other-gcp", nil)
	pipe(t, s.Export(), "edit", "provider", "--name", "worker", "--to", "other-gcp").
		refuses("must be a provider of aws")
	pipe(t, s.Export(), "edit", "provider", "--name", "worker", "--name", "jobs", "--to", "other-aws").
		refuses("is not of the package aws")
}

func TestNothingIsUnmanagedWhileTheStateCannotBeRead(t *testing.T) {
	t.Chdir(t.TempDir())
	s := statetest.New("dev")
	s.Custom("kubernetes:core/v1:ConfigMap", "settings", "shop/settings", nil, nil)
	objects := []byte("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: other, managedFields: [{manager: kubectl}]}")
	status := func(old, damaged string) string {
		write(t, "state.json", bytes.Replace(s.Export(), []byte(old), []byte(damaged), 1))
		answer := pipe(t, objects, "unmanaged", "--objects", "-", "--format", "json")
		return decode[struct{ Objects []struct{ Status string } }](answer).Objects[0].Status
	}
	same(t, "a healthy state", status("", ""), "unmanaged")
	same(t, "a malformed entry", status(`"type": "kubernetes:core/v1:ConfigMap"`, `"type": 7`), "doubt")
	same(t, "a duplicate key", status(`"resources": [`, `"resources": [], "resources": [`), "doubt")
}
