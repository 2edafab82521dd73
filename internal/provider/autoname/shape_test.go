package autoname_test

import (
	"testing"

	"github.com/stack-doctor/stack-doctor/internal/provider/autoname"
	"github.com/stack-doctor/stack-doctor/internal/provider/catalog"
)

func TestGenerated(t *testing.T) {
	for _, c := range []struct {
		logical, name string
		shape         catalog.Shape
		want, exact   bool
	}{
		{"web", "web-1a2b3c4", catalog.Hex, true, true},
		{"web", "web_1a2b3c4d", catalog.Hex, true, true},
		{"web", "web1a2b3c4", catalog.Hex, true, false},
		{"Web", "web-1a2b3c4", catalog.Hex, true, false},
		{"my-Files", "myfiles1a2b3c4d", catalog.Hex, true, false},
		{"my.files", "my-files-1a2b3c4", catalog.Hex, true, false},
		{"key", "alias/key-1a2b3c4", catalog.Hex, true, false},
		{"jobs.fifo", "jobs-1a2b3c4.fifo", catalog.Hex, true, false},
		{"web", "", catalog.Hex, false, false},
		{"web", "web", catalog.Hex, false, false},
		{"web", "web-1a2b3c", catalog.Hex, false, false},
		{"web", "web-1a2b3c4d5", catalog.Hex, false, false},
		{"web", "api-1a2b3c4", catalog.Hex, false, false},
		{"web", "web-frontend", catalog.Hex, false, false},
		{"web", "web_qwertyui", catalog.Letters, true, false},
		{"web", "web-1", catalog.ResizedHex, true, false},
		{"web", "web1a2", catalog.ResizedHex, true, false},
		{"web", "web1a", catalog.ResizedHex, false, false},
		{"web", "0A1B2C3D-0000-4000-8000-123456789ABC", catalog.UUID, true, false},
		{"web", "0a1b2c3d-0000-4000-8000", catalog.UUID, false, false},
		{"web", "web-1a2b3c4", catalog.UUID, false, true},
	} {
		if got := autoname.Generated(c.logical, c.name, c.shape); got != c.want {
			t.Errorf("Generated(%q, %q, %v) = %v", c.logical, c.name, c.shape, got)
		}
		if got := autoname.Exact(c.logical, c.name); got != c.exact {
			t.Errorf("Exact(%q, %q) = %v", c.logical, c.name, got)
		}
	}
}

func TestGeneratedByKubernetes(t *testing.T) {
	for name, want := range map[string]bool{
		"web-1a2b3c4d": true, "web-abcdefab": true, "web-x7kq9zzw": true,
		"web-frontend": false, "web-1a2b3c4": false, "web1a2b3c4d": false, "": false,
	} {
		if got := autoname.GeneratedByKubernetes("web", name); got != want {
			t.Errorf("%q: got %v", name, got)
		}
	}
}

func TestIsNameKey(t *testing.T) {
	for key, want := range map[string]bool{
		"name": true, "bucket": true, "queueName": true, "accountId": true, "clusterIdentifier": true,
		"id": false, "arn": false, "namePrefix": false,
	} {
		if got := autoname.IsNameKey(key); got != want {
			t.Errorf("%q: got %v", key, got)
		}
	}
}

func TestLastSegment(t *testing.T) {
	for _, path := range []string{"web", "projects/p/topics/web", "arn:aws:sqs:eu-west-1:111111111111:web"} {
		if got := autoname.LastSegment(path); got != "web" {
			t.Errorf("%q: got %q", path, got)
		}
	}
}
