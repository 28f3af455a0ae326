# Running command : ibdiagnet --pm_pause_time 5
# Timestamp       : 2026-01-05 10:00:00 CET +0100

-------------------------------------------------------
Port=2 Lid=0x0001 GUID=0x0000000000000010 Device=54000 Port Name=left/U1/P1/2
-------------------------------------------------------
link_down_counter=0x00000001
symbol_error_counter=0x000002bc
port_xmit_data=0xffffffff
port_xmit_wait=0x00002ee0
port_xmit_data_extended=0x000000012a05f200
port_xmit_wait_extended=NA
-------------------------------------------------------
Port=2 Lid=0x0006 GUID=0x0000000000000042 Device=4123 Port Name=b/U1/P2
-------------------------------------------------------
port_xmit_wait=0x00000022
