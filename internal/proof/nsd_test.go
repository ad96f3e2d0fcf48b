package proof

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"
	"github.com/miekg/dns"

	"github.com/r53plan/r53plan/internal/dnstest"
	"github.com/r53plan/r53plan/internal/rrset"
	zt "github.com/r53plan/r53plan/internal/zonetest"
)

// An nsd is a real authoritative server on a loopback port. It serves many versions of
// the tests' zone at once, each under a name of its own.
type nsd struct {
	t    *testing.T
	conn *dns.Conn
}

func originOf(version int) string { return fmt.Sprintf("v%d.test.", version) }

var octalEscapes = strings.NewReplacer(`\052`, "*", `\057`, "/")

// onServer turns a name of the tests' zone, or a value that ends in one, into the server's form.
func onServer(version int, text string) string {
	if below, inZone := strings.CutSuffix(text, zt.Name); inZone {
		text = below + originOf(version)
	}
	return octalEscapes.Replace(text)
}

func findNSD(t *testing.T) string {
	for _, name := range []string{"nsd", "/usr/sbin/nsd"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") == "true" {
		t.Fatal("nsd is not installed")
	}
	t.Skip("nsd is not installed")
	return ""
}

const nsdConfig = `server:
	ip-address: 127.0.0.1
	port: %d
	do-ip6: no
	username: ""
	chroot: ""
	database: ""
	zonesdir: %q
	pidfile: "pid"
	zonelistfile: "zone.list"
	xfrdfile: "xfrd.state"
	xfrdir: "."
	minimal-responses: yes
	rrl-ratelimit: 0
	rrl-whitelist-ratelimit: 0
remote-control:
	control-enable: no
`

// startNSD serves the versions of the zone until the test ends.
func startNSD(t *testing.T, versions [][]zt.Set) nsd {
	dir, port := t.TempDir(), freePort(t)
	var config strings.Builder
	fmt.Fprintf(&config, nsdConfig, port, dir)
	for version, sets := range versions {
		fmt.Fprintf(&config, "zone:\n\tname: %s\n\tzonefile: %d.zone\n", originOf(version), version)
		must(t, os.WriteFile(filepath.Join(dir, fmt.Sprint(version, ".zone")), zoneFile(version, sets), 0o600))
	}
	path := filepath.Join(dir, "nsd.conf")
	must(t, os.WriteFile(path, []byte(config.String()), 0o600))

	var log strings.Builder
	server := exec.Command(findNSD(t), "-d", "-c", path)
	server.Stderr = &log
	must(t, server.Start())
	t.Cleanup(func() {
		must(t, server.Process.Signal(syscall.SIGTERM))
		_ = server.Wait() // Its status says only that it was told to stop.
		if t.Failed() {
			t.Log(log.String())
		}
	})
	conn, err := dns.Dial("udp", fmt.Sprint("127.0.0.1:", port))
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	conn.UDPSize = dns.DefaultMsgSize
	return nsd{t, conn}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func freePort(t *testing.T) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func zoneFile(version int, sets []zt.Set) []byte {
	var file []byte
	for _, s := range sets {
		for _, value := range rrset.Values(&s) {
			file = fmt.Appendf(file, "%s %d IN %s %s\n", onServer(version, *s.Name), *s.TTL, s.Type, onServer(version, value))
		}
	}
	return file
}

// ask tries again while the server is still loading its zones.
func (s nsd) ask(name string, t types.RRType) *dns.Msg {
	query := new(dns.Msg).SetQuestion(name, dns.StringToType[string(t)]).SetEdns0(dns.DefaultMsgSize, false)
	var client dns.Client
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		reply, _, err := client.ExchangeWithConn(query, s.conn)
		switch {
		case err == nil && (reply.Rcode == dns.RcodeSuccess || reply.Rcode == dns.RcodeNameError) && !reply.Truncated:
			return reply
		case err == nil || time.Now().After(deadline):
			s.t.Fatalf("%s %s: %v\n%v", name, t, err, reply)
		}
	}
}

// An outcome is what a client gets for a query.
type outcome struct {
	Resolves bool     // it gets values, a referral or a name outside the zone
	Values   []string // sorted, in the server's form
}

func (s nsd) lookUp(version int, name string, t types.RRType) outcome {
	origin, last := originOf(version), onServer(version, name)
	reply := s.ask(last, t)
	var values []string
	for _, rr := range reply.Answer {
		if cname, ok := rr.(*dns.CNAME); ok {
			last = cname.Target
			continue
		}
		values = append(values, strings.TrimPrefix(rr.String(), rr.Header().String()))
	}
	slices.Sort(values)
	referred := slices.ContainsFunc(reply.Ns, func(rr dns.RR) bool { return rr.Header().Rrtype == dns.TypeNS && rr.Header().Name != origin })
	return outcome{len(values) > 0 || referred || !dns.IsSubDomain(origin, last), values}
}

// expected is lookUp by the tests' own resolver.
func expected(r dnstest.Resolver, version int, name string, t types.RRType) outcome {
	sets, resolves := r.Answers(name, t)
	var values []string
	for _, s := range sets {
		for _, value := range rrset.Values(&s) {
			values = append(values, onServer(version, value))
		}
	}
	slices.Sort(values)
	return outcome{resolves, values}
}

// hasGlue reports whether the referral to a delegation has an address for one of its servers.
func (s nsd) hasGlue(version int, delegation, host string) bool {
	reply := s.ask(onServer(version, delegation), types.RRTypeNs)
	return slices.ContainsFunc(reply.Extra, func(rr dns.RR) bool { return rr.Header().Name == onServer(version, host) })
}
