package shop;

class Website {
    void payByTransfer(Ledger ledger, long amount) {
        ledger.open();
        ledger.recordPayment(amount);
        ledger.reconcile();
    }

    void payByWallet(Ledger ledger, long amount) {
        ledger.open();
        ledger.recordPayment(amount);
        ledger.reconcile();
    }

    void payOnDelivery(Ledger ledger, long amount) {
        ledger.open();
        ledger.recordPayment(amount);
        ledger.reconcile();
    }

    void payInParts(Ledger ledger, long amount) {
        ledger.open();
        ledger.recordPayment(amount);
        ledger.reconcile();
    }
}
