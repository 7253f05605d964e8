;;; drive_emacs.el --- What test_emacs.py does in the editor  -*- lexical-binding: t; -*-

;; Company supplies the menu, so the order includes whatever completion styles do to the server's.

(package-initialize)
(require 'company)
(require 'json)

(setq company-backends '(company-capf)
      company-frontends nil
      eglot-connect-timeout 120
      eglot-sync-connect t
      lsp-auto-guess-root t
      lsp-client-packages nil
      lsp-diagnostics-provider :none
      lsp-enable-snippet nil
      lsp-headerline-breadcrumb-enable nil
      lsp-response-timeout 60
      lsp-restart 'ignore)

;; The set-up in docs/emacs.md.
(with-eval-after-load 'eglot (require 'nextcall-eglot))
(with-eval-after-load 'lsp-mode (require 'nextcall-lsp))

(defun drive-open (file line)
  "Visit FILE at LINE with Company on."
  (switch-to-buffer (find-file file))
  (forward-line (1- line))
  (company-mode))

(defun drive-eglot ()
  (require 'eglot)
  (apply #'eglot (eglot--guess-contact))
  nil)

(defun drive-eglot-definition (name)
  "Return where the server says that the NAME before point is defined."
  (save-excursion
    (search-backward name)
    (jsonrpc-request (eglot-current-server) :textDocument/definition (eglot--TextDocumentPositionParams)
                     :timeout 120)))

(defun drive-lsp-mode ()
  "Start lsp-mode, with a bare client for jdtls in the place of lsp-java's."
  (require 'lsp-mode)
  (lsp-register-client
   (make-lsp-client :server-id 'jdtls :major-modes '(java-mode) :new-connection (lsp-stdio-connection "jdtls")))
  (lsp)
  nil)

(defun drive-type (text)
  "Type TEXT, and return the labels in the menu that then opens."
  (company-abort)
  (insert text)
  (company-manual-begin)
  (vconcat (mapcar #'substring-no-properties company-candidates)))

(defun drive-retype (text)
  "Like `drive-type', on an emptied line."
  (company-abort)
  ;; lsp-mode would reuse the list that it got at this position, from servers that may have been starting.
  (setq lsp-completion--cache nil)
  (delete-region (line-beginning-position) (line-end-position))
  (drive-type text))

(defun drive-accept ()
  "Accept the menu's first item, and return the line."
  (company-complete-selection)
  (string-trim (buffer-substring-no-properties (line-beginning-position) (line-end-position))))

(defun drive-serve ()
  "Evaluate each line of standard input, and print its value as a line of JSON."
  (while t
    (let ((form (read (read-string ""))))
      ;; Servers' messages wait while Emacs reads its input.
      (while (accept-process-output nil 0.05))
      (princ (concat (json-encode (eval form t)) "\n"))
      (flush-standard-output))))

(unless (fboundp 'flush-standard-output)
  (defun flush-standard-output ()
    "Emacs 28 lacks this function, but flushes when it sets a stream's mode."
    (set-binary-mode 'stdout nil)))
