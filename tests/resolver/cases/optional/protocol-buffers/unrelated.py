import ledger

print(ledger.total_cents)
#            ^ def
