package shop;

class Subscriptions {
    void renewWeekly(Ledger ledger, long amount) {
        ledger.open();
        ledger.recordPayment(amount);
        ledger.reconcile();
    }

    void renewMonthly(Ledger ledger, long amount) {
        ledger.open();
        ledger.recordPayment(amount);
        ledger.reconcile();
    }

    void renewQuarterly(Ledger ledger, long amount) {
        ledger.open();
        ledger.recordPayment(amount);
        ledger.reconcile();
    }

    void renewYearly(Ledger ledger, long amount) {
        ledger.open();
        ledger.recordPayment(amount);
        ledger.reconcile();
    }
}
