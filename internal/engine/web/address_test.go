package web

import (
	"net/netip"
	"strings"
	"testing"

	"adze/internal/base/fault"
)

// These addresses are only judged. Nothing here dials.
func TestRestriction(t *testing.T) {
	for want, addresses := range map[string]string{
		"loopback":   "127.0.0.1 127.255.255.254 0.0.0.0 ::1 :: ::ffff:127.0.0.1 64:ff9b::7f00:1 2002:7f00:1::",
		"link-local": "169.254.0.1 169.254.255.255 fe80::1 fe80::1%eth0 ::ffff:169.254.1.1 64:ff9b::a9fe:101",
		"private":    "10.0.0.0 10.255.255.255 172.16.0.0 172.31.255.255 192.168.1.1 100.64.0.0 100.127.255.255 fc00::1 fd12::1 2002:c0a8:101::1",
		"reserved":   "0.1.2.3 192.0.0.8 192.0.2.1 198.19.0.1 224.0.0.1 240.0.0.1 255.255.255.255 ff02::1 fec0::1 ::10.0.0.1 2001::1 64:ff9b:1::1 2001:db8::1",
		"":           "9.255.255.255 11.0.0.0 172.15.255.255 172.32.0.0 100.63.255.255 100.128.0.0 169.255.0.0 223.255.255.255 2606:4700::1 ::ffff:11.0.0.1 64:ff9b::b00:1",
	} {
		for text := range strings.FieldsSeq(addresses) {
			addr := netip.MustParseAddr(text)
			if got := restriction(addr); got != want {
				t.Errorf("%s: got %q, want %q", text, got, want)
			}
			err := refusePrivate("tcp", netip.AddrPortFrom(addr, 80).String(), nil)
			if (err == nil) != (want == "") || err != nil && fault.CodeOf(err) != fault.Denied {
				t.Errorf("%s: the gate says %v", text, err)
			}
		}
	}
	if refusePrivate("tcp", "name:80", nil) == nil {
		t.Error("what is not an address got through")
	}
}
