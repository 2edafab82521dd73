// Package cluster tests stack-doctor against the real Kubernetes provider and a real API server, on loopback.
package cluster

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stack-doctor/stack-doctor/e2e/harness"
)

var (
	tools = harness.Repository(".tools", "cluster", "bin")
	// kubeconfig is the text of one for the server that TestMain starts.
	kubeconfig string
)

func TestMain(m *testing.M) {
	if err := withServer(func() { m.Run() }); err != nil {
		log.New(os.Stderr, "", 0).
			Fatalf("%v\nRun these tests with `make test-cluster`, which gets what they need.", err)
	}
}

func freePorts(count int) (ports []int, err error) {
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer func() { _ = listener.Close() }()
		ports = append(ports, listener.Addr().(*net.TCPAddr).Port)
	}
	return ports, nil
}

func withServer(run func()) error {
	dir, err := os.MkdirTemp("", "cluster")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	ports, err := freePorts(3)
	if err != nil {
		return err
	}
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return err
	}
	token := rand.Text()
	kubeconfig = fmt.Sprintf(`{"apiVersion": "v1", "kind": "Config", "current-context": "test",`+
		` "clusters": [{"name": "test",`+
		` "cluster": {"server": "https://127.0.0.1:%d", "insecure-skip-tls-verify": true}}],`+
		` "users": [{"name": "test", "user": {"token": %q}}],`+
		` "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}]}`, ports[2], token)
	keyFile := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
	if err := errors.Join(
		os.WriteFile(filepath.Join(dir, "key.pem"), keyFile, 0o600),
		os.WriteFile(filepath.Join(dir, "tokens.csv"), []byte(token+",admin,1,system:masters\n"), 0o600),
		os.WriteFile(filepath.Join(dir, "kubeconfig"), []byte(kubeconfig), 0o600),
	); err != nil {
		return err
	}
	output, err := os.Create(filepath.Join(dir, "log"))
	if err != nil {
		return err
	}
	etcd, peer := fmt.Sprintf("http://127.0.0.1:%d", ports[0]), fmt.Sprintf("http://127.0.0.1:%d", ports[1])
	for _, args := range [][]string{
		{"etcd", "--data-dir=etcd", "--listen-client-urls=" + etcd, "--advertise-client-urls=" + etcd,
			"--listen-peer-urls=" + peer, "--initial-advertise-peer-urls=" + peer, "--initial-cluster=default=" + peer},
		{"kube-apiserver", "--etcd-servers=" + etcd, fmt.Sprint("--secure-port=", ports[2]), "--cert-dir=certs",
			"--token-auth-file=tokens.csv", "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1",
			"--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24",
			"--service-account-key-file=key.pem", "--service-account-signing-key-file=key.pem",
			"--service-account-issuer=https://127.0.0.1"},
	} {
		server := exec.Command(filepath.Join(tools, args[0]), args[1:]...)
		server.Dir, server.Stdout, server.Stderr = dir, output, output
		if err := server.Start(); err != nil {
			return err
		}
		defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	}
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(time.Second / 2) {
		ready := exec.Command(filepath.Join(tools, "kubectl"),
			"--kubeconfig=kubeconfig", "--cache-dir=cache", "get", "--raw=/readyz")
		ready.Dir = dir
		if ready.Run() == nil {
			run()
			return nil
		}
	}
	said, _ := os.ReadFile(output.Name())
	return fmt.Errorf("the API server did not become ready:\n%s", said)
}
