// Package aws tests stack-doctor on Terraform's real AWS provider, against moto in a network with loopback alone.
package aws

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

// Nothing else listens in this network.
const motoPort, moto = "5000", "http://127.0.0.1:" + motoPort

func TestMain(m *testing.M) {
	if err := withMoto(func() { m.Run() }); err != nil {
		log.New(os.Stderr, "", 0).Fatalf("%v\nRun these tests with `make test-aws`, which gets what they need.", err)
	}
}

// startLoopback refuses a network in which a request could leave the machine.
func startLoopback() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, one := range interfaces {
		if one.Flags&net.FlagUp != 0 && one.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("the network has the interface %s, and must have loopback alone", one.Name)
		}
	}
	return exec.Command("ip", "link", "set", "lo", "up").Run()
}

func withMoto(run func()) error {
	if err := startLoopback(); err != nil {
		return err
	}
	program := harness.Repository(".tools", "moto", "bin", "moto_server")
	server := exec.Command(program, "-H", "127.0.0.1", "-p", motoPort)
	if err := server.Start(); err != nil {
		return err
	}
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(time.Second / 2) {
		if connection, err := net.Dial("tcp", "127.0.0.1:"+motoPort); err == nil {
			_ = connection.Close()
			run()
			return nil
		}
	}
	return errors.New("moto did not start")
}

// newProject returns a project that has a version of the provider, with some of Terraform's types.
// The tests do not run in parallel, as each provider takes gigabytes of memory.
func newProject(t *testing.T, version, types string) *harness.Project {
	t.Helper()
	p := harness.NewTerraform(t, nil, "AWS_ACCESS_KEY_ID=dummy", "AWS_SECRET_ACCESS_KEY=dummy", "AWS_REGION=us-east-1",
		"AWS_ENDPOINT_URL="+moto, "AWS_EC2_METADATA_DISABLED=true",
		"AWS_CONFIG_FILE="+os.DevNull, "AWS_SHARED_CREDENTIALS_FILE="+os.DevNull, "GOGC=100", "GOMEMLIMIT=off")
	settings := []string{"config", "set-all", "--path", "--plaintext", "aws:endpoints[0].eks=" + moto}
	for _, key := range []string{
		"skipCredentialsValidation", "skipMetadataApiCheck", "skipRequestingAccountId", "skipRegionValidation",
		"s3UsePathStyle",
	} {
		settings = append(settings, "--plaintext", "aws:"+key+"=true")
	}
	p.Pulumi(settings...)
	p.UseTerraform("aws", version, "--include", types)
	return p
}

// dynamoDB calls that service of moto, and returns the answer.
func dynamoDB(p *harness.Project, action, body string) string {
	p.Helper()
	request, err := http.NewRequest(http.MethodPost, moto, strings.NewReader(body))
	p.Must(err)
	request.Header.Set("X-Amz-Target", "DynamoDB_20120810."+action)
	request.Header.Set("Content-Type", "application/x-amz-json-1.0")
	// moto reads the service and the region from this, and checks no signature.
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=dummy/20260101/us-east-1/dynamodb/aws4_request")
	response, err := http.DefaultClient.Do(request)
	p.Must(err)
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	p.Must(err)
	if response.StatusCode != http.StatusOK {
		p.Fatalf("%s: %s: %s", action, response.Status, answer)
	}
	return string(answer)
}
