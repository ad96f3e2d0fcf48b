package route53test

import (
	"strings"
	"testing"
)

func TestLoopbackAddr(t *testing.T) {
	for text, allowed := range map[string]bool{
		"127.0.0.1:0": true, "localhost:8053": true, "[::1]:8053": true,
		"": false, ":8053": false, "127.0.0.1": false, "0.0.0.0:8053": false, "192.0.2.1:8053": false, "example.com:8053": false,
	} {
		if _, err := loopbackAddr(text); (err == nil) != allowed {
			t.Errorf("%q: got %v, want allowed = %t", text, err, allowed)
		}
	}
}

func TestNewServerErrors(t *testing.T) {
	taken := strings.TrimPrefix(Start(t).URL, "http://")
	for why, opt := range map[string]Option{"no port": Addr("127.0.0.1"), "port taken": Addr(taken), "zero limit": RequestLimits(0, 1)} {
		if s, err := NewServer(opt); err == nil {
			s.Close()
			t.Errorf("%s: the server started", why)
		}
	}
}

func TestCloseFreesThePort(t *testing.T) {
	first := Start(t)
	first.Close()
	if second := Start(t, Addr(strings.TrimPrefix(first.URL, "http://"))); second.URL != first.URL {
		t.Errorf("got %s, want %s", second.URL, first.URL)
	}
}
