package mask

import (
	"fmt"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"

	"github.com/stack-doctor/stack-doctor/internal/document/property"
	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
	"github.com/stack-doctor/stack-doctor/internal/statetest"
)

func special(signature string) object { return object{sig.Key: signature} }

func inputs(properties object) object { return object{"type": "a:b:C", "inputs": properties} }

func typed(typ string, properties object) object { return object{"type": typ, "inputs": properties} }

var (
	sealed = statetest.Ciphertext("x")

	classCases = []struct {
		entry object
		path  string
		class class
		shown string
	}{
		{inputs(object{"a": "text"}), "inputs.a", plain, `"text"`},
		{inputs(object{"a": object{"b": sealed, "c": 1}}), "inputs.a", plain, `{"b": [secret], "c": 1}`},
		{inputs(object{"password": true}), "inputs.password", plain, "true"},
		{typed("pulumi:providers:aws", object{"region": "eu"}), "inputs.region", plain, `"eu"`},
		{object{"parent": "urn:pulumi:known-secret"}, "parent", plain, `"urn:pulumi:known-secret"`},

		{inputs(nil), "inputs.a", absent, "(absent)"},
		{inputs(object{"password": statetest.Unknown}), "inputs.password", unknown, "[unknown]"},
		{inputs(object{"a": special(sig.AssetSig)}), "inputs.a", asset, "[asset]"},
		{inputs(object{"a": special(sig.ArchiveSig)}), "inputs.a", archive, "[archive]"},

		{inputs(object{"a": sealed}), "inputs.a", markedSecret, "[secret]"},
		{inputs(object{"a": property.Masked}), "inputs.a", markedSecret, "[secret]"},
		{object{"inputs": object{"a": sealed}, "outputs": object{"a": "x"}}, "outputs.a", secretByPlace, "[secret]"},
		{object{"inputs": object{"name": sealed}, "id": "x"}, "id", secretByPlace, "[secret]"},
		{object{"replacementTrigger": []object{sealed}}, "replacementTrigger", secretByPlace, "[secret]"},
		{typed("kubernetes:core/v1:Secret", object{"data": "x"}), "inputs.data", secretByPlace, "[secret]"},
		{inputs(object{"a": "db/known-secret"}), "inputs.a", quotesSecret, "[secret]"},

		{inputs(object{"a": special("new")}), "inputs.a", unknownSpecial, "[hidden]"},
		{typed("pulumi:providers:aws", object{"a": "x"}), "inputs.a", providerSetting, "[hidden]"},
		{inputs(object{"name": "DB_PASSWORD", "value": "x"}), "inputs.value", labelled, "[hidden]"},
		{inputs(object{"a": "postgres://app:x@db"}), "inputs.a", holdsCredential, "[hidden]"},
		{inputs(object{"apiKeys": object{"a": "x"}}), "inputs.apiKeys.a", sensitiveName, "[hidden]"},
	}
)

func TestEachClassAndHowItIsShown(t *testing.T) {
	m := knowing(t, "known-secret")
	var covered [len(standIns)]bool
	for i, c := range classCases {
		covered[c.class] = true
		t.Run(fmt.Sprint(i, " ", c.path), func(t *testing.T) {
			r, path := snapshot.ParseResource(string(statetest.Encode(c.entry))), mustPath(t, c.path)
			if got := (classifier{m, []*snapshot.Resource{r}}).classify(path, r.At(path), false); got != c.class {
				t.Errorf("the class is %d, want %d", got, c.class)
			}
			if got := m.Value(path, r.At(path), r); got != c.shown {
				t.Errorf("it is shown as %s, want %s", got, c.shown)
			}
		})
	}
	for class, hasCase := range covered {
		if !hasCase {
			t.Errorf("class %d has no case", class)
		}
	}
}
