"""Where phones find this computer. They cannot resolve its bare host name."""

import re
from ipaddress import IPv4Address

# Containers, virtual machines and VPNs have addresses too, which no phone can reach.
_VIRTUAL = re.compile(
    r"^(docker|br-|bridge|veth|virbr|vbox|vmnet|u?tun|tap|wg|zt|ppp)"
    r"|virtual|vmware|vpn|tunnel|tailscale|zerotier",
    re.IGNORECASE,
)


def addresses() -> list[str]:
    """The likeliest first. Nothing is sent to find them."""
    import ifaddr

    found = sorted(
        # Home routers mostly give out 192.168 addresses.
        (
            bool(_VIRTUAL.search(adapter.nice_name)),
            not address.ip.startswith("192.168."),
            address.ip,
        )
        for adapter in ifaddr.get_adapters()
        for address in adapter.ips
        if isinstance(address.ip, str)  # IPv4
        and not (
            (ip := IPv4Address(address.ip)).is_loopback or ip.is_link_local or ip.is_unspecified
        )
    )
    return [address for *_, address in found]
