// Command pulumi-resource-kubernetes serves the real Kubernetes provider. Upstream embeds a schema
// that its module does not ship in that form, so this reads schema.json from beside the executable.
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/provider"
)

func main() {
	self, err := os.Executable()
	if err != nil {
		log.Fatal(err)
	}
	schema, err := os.ReadFile(filepath.Join(filepath.Dir(self), "kubernetes-schema.json"))
	if err != nil {
		log.Fatal(err)
	}
	provider.Serve("kubernetes", "4.25.0", schema, nil)
}
