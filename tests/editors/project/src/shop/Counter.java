package shop;

class Counter {
    void payInCash(Ledger ledger, long amount) {
        ledger.open();
        ledger.recordPayment(amount);
        ledger.reconcile();
    }

    void payByCard(Ledger ledger, long amount) {
        ledger.open();
        ledger.recordPayment(amount);
        ledger.reconcile();
    }

    void payByVoucher(Ledger ledger, long amount) {
        ledger.open();
        ledger.recordPayment(amount);
        ledger.reconcile();
    }

    void payByCheque(Ledger ledger, long amount) {
        ledger.open();
        ledger.recordPayment(amount);
        ledger.reconcile();
    }
}
