package catalog

import (
	"reflect"
	"strings"
	"sync"
	"testing"
)

func TestLookup(t *testing.T) {
	tests := map[string][]Field{
		"aws:iam/role:Role":                {{Input: "name", DisabledBy: []string{"namePrefix"}}},
		"aws:lambda/permission:Permission": {{Input: "statementId", DisabledBy: []string{"statementIdPrefix"}}},
		"aws:s3/bucket:Bucket":             {{Input: "bucket", DisabledBy: []string{"bucketPrefix"}}},
		"aws:s3/bucketObject:BucketObject": {{Input: "key", Shape: Plain, NeedsListing: true}},
		"aws:rds/instance:Instance": {
			{Input: "identifier", Shape: ResizedHex, DisabledBy: []string{"identifierPrefix"}},
		},
		"aws:lex/bot:Bot":           {{Input: "name", Shape: Letters, NeedsListing: true}},
		"aws:route53/record:Record": nil,

		"gcp:cloudrun/service:Service":       {{Input: "name"}},
		"gcp:cloudrun/iamMember:IamMember":   nil,
		"gcp:serviceAccount/account:Account": nil,
		"gcp:serviceaccount/account:Account": {{Input: "accountId", Since: 8}},
		"gcp:organizations/project:Project":  {{Input: "name", Shape: Plain}, {Input: "projectId", Since: 7}},

		"gcp:cloudrunv2/serviceIamMember:ServiceIamMember": nil,

		"azure:core/resourceGroup:ResourceGroup":         {{Input: "name"}},
		"azure:authorization/assignment:Assignment":      nil,
		"azure:sentinel/alertRuleFusion:AlertRuleFusion": {{Input: "name", Until: 5}},

		"aws-native:logs:LogGroup":        {{Input: "logGroupName", Shape: ResizedHex}},
		"google-native:storage/v1:Bucket": {{Input: "name"}},
		"google-native:run/v1:Service":    nil,

		"azure-native:storage:StorageAccount":            {{Input: "accountName"}},
		"azure-native:storage/v20230101:StorageAccount":  {{Input: "accountName"}},
		"azure-native:storage/v20990101:StorageAccount":  {{Input: "accountName"}},
		"azure-native:storage:BlobContainer":             {{Input: "containerName", Shape: Plain}},
		"azure-native:authorization:RoleAssignment":      {{Input: "roleAssignmentName", Shape: UUID}},
		"azure-native:app:ContainerApp":                  {{Input: "containerAppName"}},
		"azure-native:app/v20220101preview:ContainerApp": {{Input: "name"}},
		"azure-native:web:WebAppApplicationSettings":     nil,
	}
	for typ, want := range tests {
		if got, known := Lookup(typ); !known || !reflect.DeepEqual(got, want) {
			t.Errorf("Lookup(%q) = %+v, %v; want %+v, true", typ, got, known, want)
		}
	}
}

func TestLookupUnknown(t *testing.T) {
	for _, typ := range []string{
		"", "\n", "a", "~", "aws:iam/role:Rol", "aws:iam/role:Roles", "aws:iam/role:Role\tname", "AWS:iam/role:Role",
		"awsx:ec2:Vpc", "pulumi:providers:aws", "kubernetes:core/v1:Pod", "azure-native:", "azure-native:storage/v1",
		"azure-native:storage/v20230101:Nothing", "google-native:storage/v9:Bucket",
	} {
		if got, known := Lookup(typ); known || got != nil {
			t.Errorf("Lookup(%q) = %+v, %v; want nil, false", typ, got, known)
		}
	}
}

func TestLookupSharesNothingBetweenCallers(t *testing.T) {
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			fields, _ := Lookup("aws:iam/role:Role")
			if got := fields[0].DisabledBy[0]; got != "namePrefix" {
				t.Errorf("saw another caller's change: %q", got)
			}
			fields[0].DisabledBy[0] = "changed"
		})
	}
	wg.Wait()
}

func TestCovers(t *testing.T) {
	for pkg, want := range map[string]bool{
		"aws": true, "aws-native": true, "azure": true, "azure-native": true, "gcp": true, "google-native": true,
		"": false, "aw": false, "awsx": false, "kubernetes": false, "zzz": false, "aws:iam/role": false,
	} {
		if got := Covers(pkg); got != want {
			t.Errorf("Covers(%q) = %v", pkg, got)
		}
	}
}

func TestEveryRowIsSortedValidAndFound(t *testing.T) {
	previous := ""
	for line := range strings.Lines(table) {
		row := strings.TrimRight(line, "\r\n")
		if row <= previous {
			t.Fatalf("%q comes after %q", row, previous)
		}
		previous = row

		token, cells, hasField := strings.Cut(row, "\t")
		fields, known := Lookup(token)
		if !known || strings.Count(token, ":") != 2 || hasField != (len(fields) > 0) {
			t.Errorf("row %q: Lookup = %+v, %v", row, fields, known)
		}
		if !hasField {
			continue
		}
		f, err := parseField(cells)
		if err != nil || FormatRow(token, f) != row || (f.Until != 0 && f.Since > f.Until) {
			t.Errorf("row %q parses as %+v, %v", row, f, err)
		}
	}
}

func TestParseFieldRejectsBadRows(t *testing.T) {
	for _, row := range []string{
		"", "name", "\thex", "name\tround", "name\thex\t\tyes",
		"name\thex\t\t\tx", "name\thex\t\t\t\tx", "name\thex\t\t\t1\t2\t3",
	} {
		if f, err := parseField(row); err == nil {
			t.Errorf("parseField(%q) = %+v, want an error", row, f)
		}
	}
}
