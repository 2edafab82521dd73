package snapshot_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"

	"github.com/stack-doctor/stack-doctor/internal/document/snapshot"
)

func TestAStateIsWrittenInTheFormatThatItsFieldsNeed(t *testing.T) {
	const (
		bare     = `{"stack":"dev","latest":%s}`
		byteText = `{"4dabf18193072939515e22adb298388d":"803fd3297a5875dc03ca845dda5d2a98","value":"/w=="}`
	)
	for _, c := range []struct{ envelope, fields, want string }{
		{bare, `"protect":true`, "1 []"},
		{bare, `"provider":"","retainOnDelete":false`, "1 []"},
		{bare, `"external":true`, "3 []"},
		{bare, `"retainOnDelete":true`, "3 []"},
		{bare, `"taint":true,"resourceHooks":{"BeforeDelete":["h"]}`, "4 [hooks taint]"},
		{bare, `"importID":"a","outputs":{"b":` + byteText + `}`, "4 [byteString]"},
		{`{"stack":"organization/shop/dev","latest":%s}`, `"protect":true`, "3 []"},
		{`{"version":1,"deployment":%s}`, `"protect":true`, "1 []"},
		{`{"version":1,"deployment":%s}`, `"external":true`, "3 []"},
		{`{"version":2,"deployment":%s}`, `"external":true`, "2 []"},
		{`{"deployment":%s,"version":2}`, `"RetainOnDelete":true`, "3 []"},
		{`{"version":2,"deployment":%s}`, `"taint":true`, "4 [taint]"},
		{`{"version":2,"features":["views"],"deployment":%s}`, `"taint":true`, "4 [taint views]"},
		{`{"version":2,"checkpoint":{"stack":"dev","latest":%s}}`, `"taint":true`, "4 [taint]"},
		{`{"version":3,"deployment":%s}`, `"taint":true`, "3 []"}, // Pulumi reads every field of such a file
	} {
		root := `{"urn":"urn:pulumi:dev::shop::pulumi:pulumi:Stack::shop-dev","type":"pulumi:pulumi:Stack"}`
		entry := `{"urn":"urn:pulumi:dev::shop::a:b:C::c","type":"a:b:C",` + c.fields + `}`
		text := fmt.Sprintf(c.envelope, `{"resources":[`+root+`,`+entry+`]}`)
		s, err := snapshot.Parse([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if got := writtenFormat(t, s); got != c.want {
			t.Errorf("%s is written as %s, not %s", text, got, c.want)
		}
		if retained := strings.Contains(c.fields, `etainOnDelete":true`); s.Resources[1].RetainOnDelete != retained {
			t.Errorf("%s is not read by what it holds", text)
		}
		if s.Resources[1].IsAmbiguous() {
			continue
		}
		// The format does not fall back when the entry that showed it goes.
		edited, err := s.Apply([]snapshot.Edit{snapshot.Remove(s.Resources[1])})
		if err != nil {
			t.Fatal(err)
		}
		if got := writtenFormat(t, edited); min(got[0], '3') != min(c.want[0], '3') {
			t.Errorf("%s is written as %s after an edit", text, got)
		}
	}
}

func writtenFormat(t *testing.T, s *snapshot.Snapshot) string {
	t.Helper()
	export, err := s.Export()
	if err != nil {
		t.Fatal(err)
	}
	var written apitype.UntypedDeployment
	if err := json.Unmarshal(export, &written); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(written.Version, " ", written.Features)
}
